import { fstatSync, readSync } from 'node:fs';
import { RowdiffError } from '../errors.js';
import { readFailure } from './streamed-bytes.js';

/** An open regular file, which any thread may read at any position. Plain data. */
export interface OpenFile {
  fd: number;
  size: number;
  mtimeMs: number;
}

/** Makes a call to the file system, whose failure is that of the input. */
export function attemptRead<T>(call: () => T): T {
  try {
    return call();
  } catch (cause) {
    throw readFailure(cause);
  }
}

/** Fills `into` from `position`, and returns the count, which is less only at the end of the file. */
export function readInto(fd: number, position: number, into: Uint8Array): number {
  let done = 0;
  for (let count = 1; count > 0 && done < into.length; done += count) {
    count = attemptRead(() => readSync(fd, into, done, into.length - done, position + done));
  }
  return done;
}

/** Fills `into` from `position`. It may reach one byte past the end, where a last line lacked its `newline`. */
export function reread(file: OpenFile, position: number, into: Uint8Array, newline: number): void {
  const count = readInto(file.fd, position, into);
  if (count < into.length && position + count < file.size) throw fileChanged();
  into.fill(newline, count);
}

/** What was read twice has to be the same both times. */
export function checkUnchanged({ fd, size, mtimeMs }: OpenFile): void {
  const now = attemptRead(() => fstatSync(fd));
  if (now.size !== size || now.mtimeMs !== mtimeMs) throw fileChanged();
}

function fileChanged(): RowdiffError {
  return new RowdiffError('READ_FAILED', 'the file changed while it was being read. Run again once it is complete.');
}
