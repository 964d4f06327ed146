import type { Token } from 'stream-json/core/parser.js';
import { causeOf, locate, RowdiffError } from '../../errors.js';
import { MAX_DEPTH, MAX_ROW_BYTES, rowTooLarge, tooDeep } from '../../limits.js';
import type { Fields } from '../../values/fields.js';
import { parseNumber } from '../../values/number.js';
import { BlockReader, type Boundaries, LF } from '../blocks.js';
import type { ByteSource } from '../bytes.js';
import type { ObjectBatch } from '../input.js';
import { textBlocks } from '../utf8.js';
import { ArrayFinder } from './path.js';

/** The parser resumes anywhere, so a block may end after any ASCII byte. */
const AFTER_ASCII: Boundaries = {
  newline: LF,
  lastRowEnd: (bytes, from, to) => from + bytes.subarray(from, to).findLastIndex((byte) => byte < 0x80) + 1,
};

/** The objects of the JSON array at `path`, with exact numbers and the line on which each starts. */
export async function* readJsonArray(bytes: ByteSource, path = ''): AsyncGenerator<ObjectBatch> {
  const [{ jsonParser }, { Assembler }, { none }] = await Promise.all([
    import('stream-json/core/parser.js'),
    import('stream-json/core/assembler.js'),
    import('stream-chain/core'),
  ]);
  const tokenize = jsonParser({ streamValues: false, maxDepth: Infinity, maxPackedLength: Infinity });
  const assembler = new Assembler();
  const finder = new ArrayFinder(path);
  let batch: Required<ObjectBatch> = { rows: [], lines: [] };
  let line = 1;
  let rowLine = 1;
  let rowLength = 0;
  let inArray = false;

  function take(token: Token): void {
    if (assembler.done) {
      if (!inArray || token.name === 'endArray') {
        inArray = finder.opensRows(token);
        rowLength = 0;
        return;
      }
      if (token.name !== 'startObject')
        throw badJson('expected each item of the array to be an object', 'Wrap each value in one.');
      rowLine = line;
    }
    const exact = token.name === 'numberValue' && {
      name: 'stringValue',
      value: parseNumber(token.value) ?? token.value,
    };
    assembler.consume((exact || token) as Token);
    if (assembler.depth > MAX_DEPTH + 1) throw tooDeep();
    if (!assembler.done) return;
    batch.rows.push(assembler.current as Fields);
    batch.lines.push(rowLine);
    rowLength = 0;
  }

  function feed(text: string | typeof none): void {
    try {
      const tokens = tokenize(text as string) as { values: Token[] } | typeof none;
      if (typeof tokens !== 'symbol') for (const token of tokens.values) take(token);
    } catch (error) {
      throw locate(
        error instanceof RowdiffError
          ? error
          : badJson(`this is not valid JSON (${causeOf(error)})`, 'Mend it, or export it again.'),
        { line },
      );
    }
  }

  const blocks = new BlockReader(bytes);
  blocks.boundaries = AFTER_ASCII;
  let endedLine = false;
  for await (const text of textBlocks(blocks)) {
    // The parser keeps no count of lines, so it gets one at a time.
    for (let start = 0; start < text.length; ) {
      const end = text.indexOf('\n', start) + 1 || text.length;
      if (endedLine) line++;
      endedLine = text[end - 1] === '\n';
      feed(text.slice(start, end));
      start = end;
    }
    rowLength += text.length;
    if (rowLength > MAX_ROW_BYTES) throw locate(rowTooLarge(), { line: rowLine });
    if (batch.rows.length > 0) yield batch;
    batch = { rows: [], lines: [] };
  }
  feed(none);
  finder.checkFound();
  if (batch.rows.length > 0) yield batch;
}

function badJson(cause: string, cure: string): RowdiffError {
  return new RowdiffError('BAD_JSON', `${cause}. ${cure}`);
}
