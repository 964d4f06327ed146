import { fstatSync, readSync } from 'node:fs';
import { RowdiffError } from '../errors.js';
import { readFailure } from './streamed-bytes.js';

/** An open regular file, which any thread may read at any position. Plain data. */
export interface OpenFile {
  fd: number;
  size: number;
  mtimeMs: number;
}

/** Fills `into` from `position`. It may reach one byte past the end, where a last line lacked its `newline`. */
export function reread({ fd }: OpenFile, position: number, into: Uint8Array, newline: number): void {
  try {
    for (let done = 0, count = 1; done < into.length; done += count) {
      count = readSync(fd, into, done, into.length - done, position + done);
      if (count > 0) continue;
      into.fill(newline, done);
      return;
    }
  } catch (cause) {
    throw readFailure(cause);
  }
}

/** What was read twice has to be the same both times. */
export function checkUnchanged({ fd, size, mtimeMs }: OpenFile): void {
  const now = fstatSync(fd);
  if (now.size === size && now.mtimeMs === mtimeMs) return;
  throw new RowdiffError('READ_FAILED', 'the file changed while it was being read. Run again once it is complete.');
}
