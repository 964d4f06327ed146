import { Page } from '../batch/page.js';
import type { Scope } from '../scope.js';
import { loadSlice, type Slice, sliceOf, storeExtent } from '../spill/extent.js';
import { Store } from '../spill/store.js';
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
  const store = new Store(0, tempDir);
  scope.defer(() => store.close());
  const pieces: Slice[] = [];
  const page = Page.allocate(PIECE_BYTES);
  let size = 0;
  while (!bytes.ended) {
    await bytes.wait();
    size += bytes.read(page, PIECE_BYTES - page.length);
    if (page.length < PIECE_BYTES && !bytes.ended) continue;
    pieces.push(sliceOf(storeExtent(page, Int32Array.of(0, page.length), store.disk())));
    page.length = 0;
  }
  return {
    size,
    slice(start, end) {
      const wanted = Buffer.allocUnsafeSlow(end - start);
      for (let at = start; at < end; ) {
        page.length = 0;
        loadSlice(pieces[Math.floor(at / PIECE_BYTES)], store.file, page);
        at += page.used().copy(wanted, at - start, at % PIECE_BYTES);
      }
      return wanted;
    },
  };
}
