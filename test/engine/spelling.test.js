import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diff, sort } from '../../index.ts';
import { rowdiff } from '../support/command.js';
import { folder } from '../support/files.js';

const table = (...values) => `id;v\n${values.map((value, row) => `${row + 1};${value}\n`).join('')}`;
const CSV = { format: 'csv', delimiter: ';' };

/** The changes between two texts, as in "changed 2". */
async function changes(before, after, options) {
  const events = await diff({ key: 'id', ...CSV, before: [before], after: [after], ...options }).toArray();
  return events.map(({ type, key }) => `${type} ${Object.values(key)}`);
}

test.each([
  [{ trim: true }, ' a ', 'a'],
  [{ trim: true }, '\u00a0', ''],
  [{ ignoreCase: true }, 'STRASSE', 'straße'],
  [{ normalize: true }, 'e\u0301', 'é'],
  [{ null: ['NA'] }, 'NA', ''],
  [{ null: ['NA'], trim: true, ignoreCase: true }, ' na', 'NA'],
  [{ null: ['999'], type: { v: 'number' } }, '999', ''],
  [{ type: { v: 'number' } }, '1.250,50', '1250.5'],
])('under %j, %j equals %j, as a value and as a key', async (options, a, b) => {
  expect(await changes(table(a), table(b))).toEqual(['changed 1']);
  expect(await changes(table(a), table(b), options)).toEqual([]);
  expect(await changes(table(a), table(b), { ...options, key: 'v' })).toEqual([]);
});

test('the same bytes differ where the inputs are read differently', async () => {
  const both = table('1.234', 'NA');
  expect(await changes(both, both, { type: { v: 'number' }, decimal: { after: ',' } })).toEqual(['changed 1']);
  expect(await changes(both, both, { null: { before: ['NA'] }, sorted: true })).toEqual(['changed 2']);
});

test('each input is read by the evidence in its own column', async () => {
  const type = (v) => ({ type: { v } });
  expect(await changes(table('1,234', '2.5'), table('1.234', '2,5'), type('number'))).toEqual([]);
  expect(await changes(table('1,234', '2.5'), table('1,234', '2,5'), type('number'))).toEqual(['changed 1']);
  const dayFirst = table('02/11/2024', '28/07/2023');
  expect(await changes(dayFirst, table('11/02/2024', '07/28/2023'), type('date'))).toEqual([]);
  expect(await changes(dayFirst, table('02/11/2024', '07/28/2023'), type('date'))).toEqual(['changed 1']);
});

test('evidence is sought past the first thousand rows while a value is in doubt', async () => {
  const column = (usual, last) => table(...Array(3000).fill(usual), last);
  const [before, after] = [column('2024-11-02', '2023-07-28'), column('02/11/2024', '28/07/2023')];
  expect(await changes(before, after, { type: { v: 'date' } })).toEqual([]);
});

test('a key with two names takes the evidence of each', async () => {
  const options = { key: 'a=b', type: { b: 'date' } };
  expect(await changes('a\n02/11/2024\n28/07/2023\n', 'b\n11/02/2024\n07/28/2023\n', options)).toEqual([]);
});

test('text that meets a typed value has the same spellings', async () => {
  const after = [1234, 2.5, new Date('2024-03-15')].map((v, row) => ({ id: row + 1, v }));
  const before = table('1.234', '2,5', '15 Mar 2024');
  expect(await changes(before, '', { format: { before: 'csv' }, after })).toEqual([]);
});

test.each([
  ['before', 'id', table('1', '1,234'), table('1', '1234')],
  ['after', 'id', table('1', '1234'), table('1', '1,234')],
  ['after', 'v', table('1', '1234'), table('1', '1,234')],
])('an ambiguous value in %s, with the key %s, is an error at its line', async (side, key, before, after) => {
  const failure = changes(before, after, { key, type: { v: 'number' } });
  await expect(failure).rejects.toMatchObject({ code: 'AMBIGUOUS_VALUE', side, line: 3 });
});

test('a column that shows both orders settles nothing', async () => {
  const mixed = table('28/07/2023', '07/28/2023', '02/11/2024');
  const failure = changes(table(1, 2, 3), mixed, { type: { v: 'date' } });
  await expect(failure).rejects.toMatchObject({ code: 'AMBIGUOUS_VALUE', line: 4 });
});

test('sorted streams are not held back for a sample', async () => {
  const [before, after] = [new PassThrough(), new PassThrough()];
  before.write(table('a', 'b'));
  after.write(table('x', 'b'));
  for await (const change of diff({ key: 'id:number', sorted: true, ...CSV, before, after })) {
    expect(change.key).toEqual({ id: '1' });
    break;
  }
  expect.assertions(1);
});

test('sort orders by the value and leaves the text as it was', async () => {
  const rows = await sort({ key: 'v:number', ...CSV, input: [table('1.000', '12,5', '999')] }).toArray();
  expect(rows.map(({ v }) => v)).toEqual(['12,5', '999', '1.000']);
});

test('refuses a bad setting, and one for an input that is not there', async () => {
  expect(() => diff({ dateOrder: 'dym' })).toThrow('Use one of: dmy, mdy, ymd');
  expect(() => diff({ trim: ['v'] })).toThrow('"trim" must be true or false');
  await expect(changes(table(), table(), { decimal: { left: ',' } })).rejects.toThrow('Use one of: before, after');
});

test('results are the same with and without shortcuts, in any chunks', async () => {
  const cell = fc.constantFrom('', ' ', 'a', 'A', ' a', 'NA', '7', '07', '7,0', '1.234', '1,234', '1234', '2.5');
  const text = fc
    .array(fc.tuple(cell, cell), { maxLength: 6 })
    .map((rows) => `id;v\n${rows.map((row) => `${row.join(';')}\n`).join('')}`);
  const type = fc.constantFrom('text', 'number');
  const spelling = fc.record({
    trim: fc.boolean(),
    ignoreCase: fc.boolean(),
    null: fc.constantFrom(undefined, ['NA', '7'], { after: ['NA'] }),
    decimal: fc.constantFrom('point', 'comma', { before: 'point', after: 'comma' }),
    type: fc.record({ id: type, v: type }),
    duplicates: fc.constant('pair'),
  });
  const property = fc.asyncProperty(text, text, spelling, async (shared, own, options) => {
    const after = shared + own.slice('id;v\n'.length);
    const slow = await changes(shared, '', { ...options, shortcuts: false, after: [...after] });
    expect(await changes(shared, after, options)).toEqual(slow);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test('the command names the flag that settles a date, and takes it for one input', () => {
  const path = folder({ 'a.csv': 'id,d,n\n1,2024-11-02,100\n', 'b.csv': 'id,d,n\n1,02/11/2024,101\n' });
  const run = (flags) => rowdiff(`diff a.csv b.csv -k id --type d:date --tolerance n:1%${flags}`, { cwd: path() });
  expect(run('').stderr).toMatch(/b\.csv:2 \(after\): "02\/11\/2024" can be .* day from month.*--date-order/);
  expect(run(' --after-date-order dmy').status).toBe(0);
  expect(run(' --date-order dmy --after-date-order mdy').status).toBe(1);
});
