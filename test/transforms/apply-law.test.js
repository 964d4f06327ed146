import { writeFileSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { apply, diff, readRows, writeRows } from '../../index.ts';
import { rowdiff } from '../support/command.js';
import { folder } from '../support/files.js';
import { forAll } from '../support/property.js';

/** Values by the Parquet type that holds them. */
const VALUES = {
  STRING: ['a', ' b', 'é,"', '', '1', '007', 'true', '2024-02-29', '[1]'],
  DOUBLE: [0, 1, 7, -2.5, 1e21, Number.NaN],
  INT64: [1n, 2n ** 62n],
  BOOLEAN: [true, false],
  TIMESTAMP: [new Date('2024-02-29'), new Date('1899-01-01T10:00:00.123Z')],
  JSON: [[1], { n: 'x' }],
  BYTE_ARRAY: [Buffer.from([0, 255])],
};

const anyType = fc.constantFrom(...Object.keys(VALUES));

/** A file's format, the type of each of its columns, and its rows. Each side chooses its own. */
const anySide = fc
  .record({
    format: fc.constantFrom('ndjson', 'json', 'parquet', 'xlsx'),
    types: fc.record({ a: anyType, b: anyType }, { requiredKeys: ['a'] }),
  })
  .chain(({ format, types }) => {
    const cells = Object.entries(types).map(([name, type]) => [name, fc.constantFrom(...VALUES[type], null)]);
    const row = fc.record({ id: fc.integer({ min: 1, max: 4 }), ...Object.fromEntries(cells) });
    return fc.uniqueArray(row, { minLength: 1, selector: ({ id }) => id }).map((rows) => ({ format, types, rows }));
  });

async function save({ format, types, rows }, stem) {
  const file = `${stem}.${format}`;
  const column = ([name, type]) => ({ name, type, data: rows.map((row) => row[name]) });
  if (format === 'parquet') {
    const columnData = Object.entries({ id: 'INT32', ...types }).map(column);
    writeFileSync(file, Buffer.from(parquetWriteBuffer({ columnData })));
  } else await pipeline(rows, writeRows(file));
  return file;
}

/** What apply notes, and how its result differs from after. */
async function roundTrip(sides, options, changesFormat, resultFormat, path = folder()) {
  const [before, after] = await Promise.all(sides.map((side, index) => save(side, path(`side${index}`))));
  const [changes, result] = [path(`changes.${changesFormat}`), path(`result.${resultFormat}`)];
  await pipeline(diff({ ...options, before: readRows(before), after: readRows(after) }), writeRows(changes));
  const op = apply({ ...options, before: readRows(before), changes: readRows(changes) });
  await pipeline(op, writeRows(result));
  const left = await diff({ ...options, before: readRows(result), after: readRows(after) }).toArray();
  return { notes: op.notes, left };
}

test('between typed files the result equals after, unless a format lacks a type and a note says so', async () => {
  const path = folder();
  const anyTrip = fc.tuple(
    fc.tuple(anySide, anySide),
    fc.constantFrom({ key: 'id' }, { key: 'id', sharedColumns: true }, {}),
    fc.constantFrom('ndjson', 'json', 'xlsx', 'csv'),
    fc.constantFrom('ndjson', 'xlsx', 'csv'),
  );
  await forAll(anyTrip, 100, async ([sides, options, changes, result]) => {
    const { notes, left } = await roundTrip(sides, options, changes, result, path);
    const holdsAll = result === 'csv' || (result === 'xlsx' && changes !== 'csv');
    if (holdsAll) expect(notes).toEqual([]);
    if (notes.length === 0) expect(left).toEqual([]);
  });
});

test.each([
  [[2.5, 2n ** 62n]],
  [[true, null]],
  [[new Date(1), new Date(2)]],
  [[[1], { n: 'x' }]],
  [[Buffer.of(1), Buffer.of()]],
  [['7', '007']],
  [['1,234', '02/11/2024']],
])('a new column of %o keeps its type through CSV', async (values) => {
  const before = { format: 'ndjson', rows: [{ id: 0 }] };
  const after = { format: 'xlsx', rows: values.map((more, id) => ({ id, more })) };
  expect((await roundTrip([before, after], { key: 'id' }, 'csv', 'xlsx')).left).toEqual([]);
});

test('flagged rows in JSON take the dates of their columns, and leave other strings alone', async () => {
  const path = folder({ 'c.ndjson': '{"_change":"changed","id":1,"at":"1970-01-01T00:00:00.002Z","n":"2"}' });
  const op = apply({ key: 'id', before: [{ id: 1, at: new Date(1), n: 1 }], changes: readRows(path('c.ndjson')) });
  expect(await op.toArray()).toEqual([{ id: 1, at: new Date(2), n: '2' }]);
});

test('the command says what JSON could not hold, and the type that it names makes the law hold', async () => {
  const path = folder({ 'a.ndjson': '{"id":1,"at":null}\n' });
  await pipeline([{ id: 1, at: new Date(0) }], writeRows(path('b.xlsx')));
  const run = (args) => rowdiff(`${args} -k id`, { cwd: path() });
  run('diff a.ndjson b.xlsx -o c.ndjson');
  expect(run('apply a.ndjson c.ndjson -o out.ndjson').stderr).toMatch(/note: .*"at" became strings.*"at:timestamp"/);
  expect(run('apply a.ndjson c.ndjson -o out.ndjson --type at:timestamp').stderr).not.toContain('note');
  expect(run('diff out.ndjson b.xlsx --type at:timestamp').status).toBe(0);
});
