import type { Scope } from '../scope.js';
import { appendSpill, closeSpillFile, openSpillFile } from '../spill/file.js';
import { chunksOf, type FreshBytes, readAt } from './bytes.js';

/** A file that can be read at any position, for formats whose table of contents is at the end. */
export interface Seekable {
  size: number;
  /** Shorter than asked for at the end of the file. */
  slice(start: number, end: number): Buffer;
}

/** A stream is first copied to a temporary file. */
export async function seekable(bytes: FreshBytes, tempDir: string | undefined, scope: Scope): Promise<Seekable> {
  let { fd, size = 0 } = bytes.file ?? {};
  if (fd === undefined) {
    const copy = openSpillFile(tempDir);
    scope.defer(() => closeSpillFile(copy));
    for await (const chunk of chunksOf(bytes)) {
      scope.check();
      size = appendSpill(copy, chunk) + chunk.length;
    }
    fd = copy.fd;
  }
  return {
    size,
    slice(start, end) {
      scope.check();
      return readAt(fd, start, Math.max(Math.min(end, size) - start, 0));
    },
  };
}
