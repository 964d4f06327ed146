import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { readRows } from '../../index.ts';
import { folder } from '../support/files.js';
import { allIdentical, countsOf, save, workbook } from './support.js';

const TYPES = { id: 'INT32', text: 'STRING', amount: 'DOUBLE', flag: 'BOOLEAN' };
const NAMES = Object.keys(TYPES);
const WRITTEN = ['csv', 'tsv', 'csv.gz', 'json', 'ndjson', 'xlsx'];
const EXTENSIONS = [...WRITTEN, 'xls', 'parquet'];

const text = fc.string({ minLength: 1, unit: fc.constantFrom(...'a0 =,;|\t"\n<&_é中😀') });
const row = fc.record({
  id: fc.integer(),
  text: fc.option(text),
  amount: fc.option(fc.integer().map((whole) => whole / 7)),
  flag: fc.option(fc.boolean()),
});
const table = fc.uniqueArray(row, { minLength: 1, selector: ({ id }) => id });

test('the same table is identical from every format to every other', async () => {
  const at = folder();
  const file = (extension) => at(`table.${extension}`);
  const property = fc.asyncProperty(table, async (rows) => {
    for (const extension of WRITTEN) await save(rows, file(extension));
    writeFileSync(file('xls'), workbook({ S: [NAMES, ...rows.map(Object.values)] }, 'xls'));
    const columnData = NAMES.map((name) => ({ name, type: TYPES[name], data: rows.map((each) => each[name]) }));
    writeFileSync(file('parquet'), Buffer.from(parquetWriteBuffer({ columnData })));
    for (const [index, before] of EXTENSIONS.entries()) {
      for (const after of EXTENSIONS.slice(index + 1)) {
        const counts = await countsOf(readRows(file(before)), readRows(file(after)), { key: 'id' });
        expect(counts, `${before} against ${after}`).toEqual(allIdentical(rows.length));
      }
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 12, endOnFailure: true });
});

test('text comes back unchanged from every format that is written', async () => {
  const at = folder();
  const rows = fc.array(fc.record({ a: fc.option(text), b: fc.option(text) }, { noNullPrototype: true }), {
    minLength: 1,
  });
  const property = fc.asyncProperty(rows, fc.constantFrom(...WRITTEN), async (written, extension) => {
    await save(written, at(`a.${extension}`));
    expect(await readRows(at(`a.${extension}`)).toArray()).toEqual(written);
  });
  await fc.assert(property, { seed: 6, numRuns: 150 });
});
