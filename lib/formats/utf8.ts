import { isUtf8 } from 'node:buffer';
import { RowdiffError } from '../errors.js';

export const NAME_THE_ENCODING =
  'Name the encoding of the file with "encoding", as in --encoding windows-1252, gbk or utf-16le.';

/** The first line that is not UTF-8: where it starts, and how many lines come before it. */
export function findInvalidLine(bytes: Buffer, newline: number): { start: number; line: number } | undefined {
  if (isUtf8(bytes)) return undefined;
  for (let start = 0, line = 0; ; line++) {
    const end = bytes.indexOf(newline, start) + 1 || bytes.length;
    if (!isUtf8(bytes.subarray(start, end))) return { start, line };
    start = end;
  }
}

export function invalidUtf8(line: number): RowdiffError {
  return new RowdiffError('BAD_ENCODING', `this line is not valid UTF-8. ${NAME_THE_ENCODING}`, { line });
}
