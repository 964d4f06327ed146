import { Row } from '../batch/row.js';
import type { Fields } from '../values/fields.js';
import { createScanner } from './decoder.js';
import { type Input, isText, type ObjectBatch, type ObjectInput, type TextInput } from './input.js';

export const SAMPLE_ROWS = 10_000;
const SAMPLE_BYTES = 8 * 2 ** 20;

/**
 * The first rows of an input, which stay there to be read. It stops at the row for which `enough` is true, or at a
 * fixed limit, so that the sample never depends on how the input was chunked.
 */
export async function sampleRows(input: Input, enough: (row: Fields) => boolean): Promise<Fields[]> {
  const sample: Fields[] = [];
  for await (const row of isText(input) ? peekText(input) : peekObjects(input)) {
    if (sample.push(row) === SAMPLE_ROWS || enough(row)) break;
  }
  return sample;
}

async function* peekObjects(input: ObjectInput): AsyncGenerator<Fields> {
  const read = input.read.bind(input);
  const peeked: (ObjectBatch | undefined)[] = [];
  input.read = () => (peeked.length > 0 ? Promise.resolve(peeked.shift()) : read());
  for (;;) {
    const batch = await read();
    peeked.push(batch);
    if (!batch) return;
    yield* batch.rows;
  }
}

/** Bad input ends the sample; it is reported when the rows are read. */
async function* peekText({ blocks, layout }: TextInput): AsyncGenerator<Fields> {
  const scanner = createScanner(layout, { fields: [] });
  const { boundaries, source } = blocks;
  const row = new Row();
  for (let start = 0; ; await blocks.extend()) {
    const { page } = blocks;
    if (source.ended && page.length > start) page.appendByte(boundaries.newline);
    const end = boundaries.lastRowEnd(page.bytes, start, page.length);
    scanner.open({ ...page.span(end), oversize: false }, start);
    while (scanner.next(row)) {
      if (row.start > SAMPLE_BYTES) return;
      yield scanner.object(row);
    }
    if (scanner.fault || source.ended) return;
    start = end;
  }
}
