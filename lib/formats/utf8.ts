import { isUtf8 } from 'node:buffer';
import { Page } from '../batch/page.js';
import { locate, RowdiffError } from '../errors.js';
import { rowTooLarge } from '../limits.js';
import { type BlockReader, LF } from './blocks.js';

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

/** The input as text, block by block, without a byte order mark. */
export async function* textBlocks(blocks: BlockReader): AsyncGenerator<string> {
  await blocks.skipByteOrderMark();
  let line = 1;
  for (let block = await blocks.next(); block; block = await blocks.next()) {
    if (block.oversize) throw locate(rowTooLarge(), { line });
    const bytes = new Page(block).used();
    const invalid = findInvalidLine(bytes, LF);
    if (invalid) throw invalidUtf8(line + invalid.line);
    const text = bytes.toString();
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) line++;
    blocks.release(block);
    yield text;
  }
}
