import { closeSync, ftruncate, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { causeOf, RowdiffError } from '../errors.js';

/** All that spilling asks of the file system. Tests replace these with calls that fail. */
export const spillIo = { open: openSync, unlink: unlinkSync, write: writeSync, read: readSync, close: closeSync };

/** A temporary file that any thread may append to and read. Plain data. */
export interface SpillFile {
  fd: number;
  dir: string;
  /** One shared counter: the end of what has been claimed. */
  end: BigInt64Array;
}

/** The file is private and loses its name at once, so not even kill -9 leaves it behind. */
export function openSpillFile(dir = tmpdir()): SpillFile {
  const path = join(dir, `rowdiff-${process.pid}-${Math.random().toString(36).slice(2)}`);
  const fd = attempt(dir, 'create', () => spillIo.open(path, 'wx+', 0o600));
  const file = { fd, dir, end: new BigInt64Array(new SharedArrayBuffer(8)) };
  try {
    attempt(dir, 'unlink', () => spillIo.unlink(path));
  } catch (error) {
    closeSpillFile(file);
    throw error;
  }
  return file;
}

/** Never fails: closing the file frees it in any case. */
export function emptySpillFile({ fd }: SpillFile): Promise<void> {
  return new Promise((resolve) => ftruncate(fd, () => resolve()));
}

/** Never throws: nothing in the file is needed any more, and the descriptor is gone either way. */
export function closeSpillFile({ fd }: SpillFile): void {
  try {
    spillIo.close(fd);
  } catch {}
}

/** Returns the position at which the bytes now stand. */
export function appendSpill({ fd, dir, end }: SpillFile, bytes: Uint8Array): number {
  const position = Number(Atomics.add(end, 0, BigInt(bytes.length)));
  transfer(dir, 'write', bytes.length, (done) => spillIo.write(fd, bytes, done, bytes.length - done, position + done));
  return position;
}

export function readSpill({ fd, dir }: SpillFile, position: number, into: Uint8Array): void {
  transfer(dir, 'read', into.length, (done) => spillIo.read(fd, into, done, into.length - done, position + done));
}

function transfer(dir: string, verb: string, length: number, step: (done: number) => number): void {
  for (let done = 0; done < length; ) {
    const count = attempt(dir, verb, () => step(done));
    if (count === 0) throw spillFailure(dir, verb, new Error('it ends too soon'));
    done += count;
  }
}

function attempt<T>(dir: string, verb: string, call: () => T): T {
  try {
    return call();
  } catch (cause) {
    throw spillFailure(dir, verb, cause);
  }
}

export function spillFailure(dir: string, verb: string, cause: unknown): RowdiffError {
  const problem = `cannot ${verb} a temporary file: ${causeOf(cause)}. Point "tempDir" (--temp-dir) at a sound folder with free space.`;
  return new RowdiffError('SPILL_FAILED', problem, { file: dir }, { cause });
}
