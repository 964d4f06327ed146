import { LF } from '../../batch/ascii.js';
import { Page } from '../../batch/page.js';
import { locate } from '../../errors.js';
import { rowTooLarge } from '../../limits.js';
import type { Scope } from '../../scope.js';
import { BlockReader, type Boundaries } from '../blocks.js';
import type { ByteSource } from '../bytes.js';
import type { TextInput } from '../input.js';
import { streamedBytes } from '../streamed-bytes.js';
import { ArrayCutter, loadTokenizer } from './cutter.js';

/** The parser resumes anywhere, so a block may end after any ASCII byte. */
const AFTER_ASCII: Boundaries = {
  newline: LF,
  lastRowEnd: (bytes, from, to) => from + bytes.subarray(from, to).findLastIndex((byte) => byte < 0x80) + 1,
};

/** The objects of the JSON array at `path`, which go on as NDJSON. */
export function readArray(bytes: ByteSource, scope: Scope, path = ''): TextInput {
  const blocks = new BlockReader(streamedBytes(itemLines(bytes, path), scope));
  return { layout: { kind: 'ndjson', ofItems: true }, blocks, firstLine: 1, typed: true, stored: true };
}

async function* itemLines(bytes: ByteSource, path: string): AsyncGenerator<Buffer> {
  const cutter = new ArrayCutter(await loadTokenizer(), path);
  const blocks = new BlockReader(bytes);
  blocks.boundaries = AFTER_ASCII;
  await blocks.skipByteOrderMark();
  try {
    for (let block = await blocks.next(); block; block = await blocks.next()) {
      if (block.oversize) throw rowTooLarge();
      cutter.cut(new Page(block));
      blocks.release(block);
      yield cutter.items.take();
    }
    cutter.end();
  } catch (error) {
    throw locate(error, { line: cutter.line });
  }
}
