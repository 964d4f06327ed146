import { closeSync, createReadStream, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { Page } from '../batch/page.js';
import type { Scope } from '../scope.js';
import { attemptRead, checkUnchanged, type OpenFile, readInto } from './reread.js';
import { streamedBytes } from './streamed-bytes.js';

/** The bytes of an input. Reading never waits, so that a caller can serve several inputs. */
export interface ByteSource {
  /** Known for a regular file, whose bytes are always at hand. */
  readonly size?: number;
  /** Set where these are the very bytes of a regular file, from its start, and can be read again. */
  readonly file?: OpenFile;
  /** True once `read` has given the last byte and found no more. */
  readonly ended: boolean;
  /** Appends up to `most` of the bytes at hand, and returns their count. */
  read(page: Page, most: number): number;
  /** Resolves when `read` may have more to say. */
  wait(): Promise<void>;
}

/** The bytes of an input, of which none has been read yet. */
export interface FreshBytes extends ByteSource {
  /** The first `count` bytes, or all if there are fewer, and up to `most` if at hand. They stay there to be read. */
  peek(count: number, most?: number): Promise<Buffer>;
}

const CHUNK_BYTES = 256 * 1024;

/** The bytes as a stream, in chunks that the caller may keep. */
export async function* chunksOf(source: ByteSource): AsyncGenerator<Buffer> {
  const page = Page.allocate(CHUNK_BYTES);
  for (; !source.ended; page.length = 0) {
    await source.wait();
    if (source.read(page, CHUNK_BYTES) > 0) yield Buffer.from(page.used());
  }
}

/** Up to `count` bytes from `position` of a file, in a buffer of their own. */
function readAt(fd: number, position: number, count: number): Buffer {
  const bytes = Buffer.allocUnsafeSlow(count);
  return bytes.subarray(0, readInto(fd, position, bytes));
}

export function fileBytes(path: string, scope: Scope): FreshBytes {
  if (!attemptRead(() => statSync(path)).isFile()) return streamedBytes(createReadStream(path), scope);
  const fd = attemptRead(() => openSync(path, 'r'));
  scope.defer(() => closeSync(fd));
  return openFileBytes(fd, scope);
}

/** The bytes of a regular file that is open, and has not been read. */
export function openFileBytes(fd: number, scope: Scope): FreshBytes {
  const stats = attemptRead(() => fstatSync(fd));
  let position = 0;
  const file = { fd, size: stats.size, mtimeMs: stats.mtimeMs };
  const source = {
    size: stats.size,
    file,
    ended: false,
    peek: async (count: number, most = count) => readAt(fd, 0, most),
    // A block takes well under a millisecond, and arrives in this core's cache.
    read(page: Page, most: number) {
      scope.check();
      const count = Math.min(most, Math.max(stats.size - position, 0) + 1024);
      page.reserve(count);
      const got = attemptRead(() => readSync(fd, page.bytes, page.length, count, null));
      page.length += got;
      position += got;
      source.ended = got === 0;
      // A file that is cut short under a reader just seems to end.
      if (source.ended && position < stats.size) checkUnchanged(file);
      return got;
    },
    wait: () => scope.breathe(),
  };
  return source;
}
