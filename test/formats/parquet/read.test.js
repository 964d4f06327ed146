import { readFileSync } from 'node:fs';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { LosslessNumber, readRows, Timestamp } from '../../../index.ts';
import { chunked } from '../../support/rows.js';
import { countsOf, failure, rowsOf } from '../support.js';

function oneColumn(element, data, options) {
  const schema = [
    { name: 'root', num_children: 1 },
    { name: 'v', repetition_type: 'OPTIONAL', ...element },
  ];
  return Buffer.from(parquetWriteBuffer({ schema, columnData: [{ name: 'v', data }], ...options }));
}

const EMPTY_BSON = Buffer.of(5, 0, 0, 0, 0);
const fixture = (name) => readFileSync(new URL(`fixtures/${name}.parquet`, import.meta.url));
const decimal = (precision, scale) => ({ converted_type: 'DECIMAL', precision, scale });
const logical = (type, unit) => ({ type: 'INT64', logical_type: { type, unit, isAdjustedToUTC: true } });

test.each([
  ['int64', { type: 'INT64' }, [7n, 2n ** 63n - 1n], [7, 9223372036854775807n]],
  [
    'short decimals',
    { type: 'INT64', ...decimal(18, 2) },
    [-5n, 123456789012345678n],
    [-0.05, new LosslessNumber('1234567890123456.78')],
  ],
  [
    'long decimals',
    { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16, ...decimal(38, 20) },
    [10n ** 19n, -(10n ** 21n) - 1n],
    [0.1, new LosslessNumber('-10.00000000000000000001')],
  ],
  [
    'microseconds',
    logical('TIMESTAMP', 'MICROS'),
    [-1n, 1000n],
    [Timestamp.parse('1969-12-31T23:59:59.999999Z'), new Date(1)],
  ],
  ['nanoseconds', logical('TIMESTAMP', 'NANOS'), [10n], [Timestamp.parse('1970-01-01T00:00:00.00000001Z')]],
  ['days', { type: 'INT32', converted_type: 'DATE' }, [new Date('2024-03-15')], [Timestamp.parse('2024-03-15')]],
  ['times of day', logical('TIME', 'MICROS'), [3_723_000_040n], ['01:02:03.00004']],
  ['the end of a day', logical('TIME', 'MICROS'), [86_400_000_000n], ['24:00:00']],
  ['infinite instants', logical('TIMESTAMP', 'MICROS'), [2n ** 63n - 1n, 1n - 2n ** 63n], ['infinity', '-infinity']],
  ['infinite days', { type: 'INT32', converted_type: 'DATE' }, [2 ** 31 - 1], ['infinity']],
  [
    'intervals',
    { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 12, converted_type: 'INTERVAL' },
    [Uint8Array.of(1, 0, 0, 0, 2, 0, 0, 0, 0xac, 0x0d, 0, 0)],
    ['P1M2DT3.5S'],
  ],
  ['32-bit floats', { type: 'FLOAT' }, [0.1, 1e-45, 16_777_216], [0.1, 1e-45, 16_777_216]],
  ['bytes', { type: 'BYTE_ARRAY' }, [Uint8Array.of(255)], [Buffer.of(255)]],
  ['BSON, as bytes', { type: 'BYTE_ARRAY', converted_type: 'BSON' }, [EMPTY_BSON], [EMPTY_BSON]],
  ['BSON by its logical type', { type: 'BYTE_ARRAY', logical_type: { type: 'BSON' } }, [EMPTY_BSON], [EMPTY_BSON]],
  ...['GEOMETRY', 'GEOGRAPHY'].map((type) => [
    `${type}, as its WKB`,
    { type: 'BYTE_ARRAY', logical_type: { type } },
    [{ type: 'Point', coordinates: [1, 2] }],
    [Buffer.from('0101000000000000000000f03f0000000000000040', 'hex')],
  ]),
])('reads %s exactly', async (_, element, stored, values) => {
  expect(await rowsOf(oneColumn(element, [null, ...stored]))).toEqual([null, ...values].map((v) => ({ v })));
});

test('reads nested columns', async () => {
  const schema = [
    { name: 'root', num_children: 1 },
    { name: 'user', repetition_type: 'OPTIONAL', num_children: 1 },
    { name: 'id', type: 'INT64', repetition_type: 'OPTIONAL' },
  ];
  const file = parquetWriteBuffer({ schema, columnData: [{ name: 'user', data: [{ id: 2n }, { id: 1n }] }] });
  expect(await rowsOf(file, { key: 'user.id' })).toEqual([{ user: { id: 1 } }, { user: { id: 2 } }]);
});

test('keeps rows together across pages and row groups', async () => {
  const ids = Array.from({ length: 10_000 }, (_, id) => id);
  const columnData = [
    { name: 'id', type: 'INT32', data: ids },
    { name: 'text', type: 'STRING', data: ids.map((id) => (id % 7 ? `row ${id}` : null)) },
  ];
  const rows = await rowsOf(parquetWriteBuffer({ columnData, rowGroupSize: 6000, pageSize: 1000 }));
  expect(rows).toEqual(ids.map((id) => ({ id, text: id % 7 ? `row ${id}` : null })));
});

test('refuses a file that is cut short', async () => {
  const cut = oneColumn({ type: 'INT32' }, [1]).subarray(0, -3);
  await expect(rowsOf(cut)).rejects.toMatchObject(failure('BAD_FILE', 'Parquet file is damaged or cut short'));
});

test('tells rows apart that hold the same values under other names', async () => {
  const file = (...names) => {
    const columnData = ['id', ...names].map((name, at) => ({ name, type: 'INT32', data: [at] }));
    return readRows(chunked(parquetWriteBuffer({ columnData })));
  };
  expect(await countsOf(file('a', 'b'), file('b', 'a'), { key: 'id' })).toMatchObject({ changed: 1, identical: 0 });
});

test('sorts rows with a column named __proto__', async () => {
  const columnData = [{ name: '__proto__', type: 'INT32', data: [2, 1] }];
  const rows = await rowsOf(parquetWriteBuffer({ columnData }), { key: '__proto__' });
  expect(rows.map(Object.entries)).toEqual([[['__proto__', 1]], [['__proto__', 2]]]);
});

test('keeps every key of a map and every name of a struct', async () => {
  const [row] = await rowsOf(fixture('members'));
  expect(JSON.stringify(row)).toBe(
    '{"times":{"2024-03-15T10:11:12.123Z":1},"struct":{"__proto__":2},"map":{"__proto__":3,"nested key":4},"text":"flat text"}',
  );
});

test.each(['nested key', 'flat text'])('refuses a page whose checksum shows a change in its %s', async (text) => {
  const file = fixture('members');
  file[file.indexOf(text)] = 0x78;
  await expect(rowsOf(file)).rejects.toMatchObject(failure('BAD_FILE', 'checksum'));
});

test('reads a VARIANT, unless a decimal in it would be rounded', async () => {
  expect(await rowsOf(fixture('variant-short'))).toEqual([{ v: 'x' }, { v: 'y' }, { v: { a: [5, -1.25] } }]);
  await expect(rowsOf(fixture('variant-long'))).rejects.toMatchObject(failure('BAD_FILE', '1234567890123456789.12'));
});
