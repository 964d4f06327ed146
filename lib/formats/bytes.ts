import { closeSync, createReadStream, openSync, readSync, statSync } from 'node:fs';
import type { Page } from '../batch/page.js';
import type { Scope } from '../scope.js';
import type { OpenFile } from './reread.js';
import { readFailure, streamedBytes } from './streamed-bytes.js';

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

export function fileBytes(path: string, scope: Scope): ByteSource {
  const stats = attempt(() => statSync(path));
  if (!stats.isFile()) return streamedBytes(createReadStream(path), scope);
  const fd = attempt(() => openSync(path, 'r'));
  scope.defer(() => closeSync(fd));
  let position = 0;
  const source = {
    size: stats.size,
    file: { fd, size: stats.size, mtimeMs: stats.mtimeMs },
    ended: false,
    // A block takes well under a millisecond, and arrives in this core's cache.
    read(page: Page, most: number) {
      scope.check();
      const count = Math.min(most, Math.max(stats.size - position, 0) + 1024);
      page.reserve(count);
      const got = attempt(() => readSync(fd, page.bytes, page.length, count, null));
      page.length += got;
      position += got;
      source.ended = got === 0;
      return got;
    },
    wait: () => scope.breathe(),
  };
  return source;
}

function attempt<T>(call: () => T): T {
  try {
    return call();
  } catch (cause) {
    throw readFailure(cause);
  }
}
