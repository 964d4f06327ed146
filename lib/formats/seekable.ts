import { Page } from '../batch/page.js';
import type { Scope } from '../scope.js';
import { SpillQueue } from '../spill/queue.js';
import type { FreshBytes } from './bytes.js';
import { type OpenFile, reread } from './reread.js';

/** A file that can be read at any position, for formats whose table of contents is at the end. */
export interface Seekable {
  size: number;
  /** Shorter than asked for at the end of the file. */
  slice(start: number, end: number): Buffer;
}

/** Each piece of a copy has its own checksum. */
const PIECE_BYTES = 64 * 1024;

/** A stream is first copied to a temporary file. */
export async function seekable(bytes: FreshBytes, tempDir: string | undefined, scope: Scope): Promise<Seekable> {
  const { file } = bytes;
  const { size, slice } = file
    ? { size: file.size, slice: (start: number, end: number) => rereadSlice(file, start, end) }
    : await copyOf(bytes, tempDir, scope);
  return {
    size,
    slice(start, end) {
      scope.check();
      return start < Math.min(end, size) ? slice(start, Math.min(end, size)) : Buffer.alloc(0);
    },
  };
}

function rereadSlice(file: OpenFile, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafeSlow(end - start);
  reread(file, start, bytes, 0);
  return bytes;
}

async function copyOf(bytes: FreshBytes, tempDir: string | undefined, scope: Scope): Promise<Seekable> {
  const pieces = SpillQueue.within(scope, 0, tempDir);
  const page = Page.allocate(PIECE_BYTES);
  let size = 0;
  while (!bytes.ended) {
    await bytes.wait();
    size += bytes.read(page, PIECE_BYTES - page.length);
    if (page.length < PIECE_BYTES && !bytes.ended) continue;
    pieces.push(page);
    page.length = 0;
  }
  return {
    size,
    slice(start, end) {
      const wanted = Buffer.allocUnsafeSlow(end - start);
      for (let at = start; at < end; ) {
        const piece = pieces.at(Math.floor(at / PIECE_BYTES));
        at += piece.used().copy(wanted, at - start, at % PIECE_BYTES);
      }
      return wanted;
    },
  };
}
