import { pipeline } from 'node:stream/promises';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkSorted, readRows, writeRows } from '../../../index.ts';
import { delimitedBoundaries } from '../../../lib/formats/delimited/boundaries.ts';
import { anyBody, likelyRow, naiveRead, naiveRows, PIECES } from '../../fuzz/csv.js';
import { chunkSizes, forAll, textOf } from '../../support/property.js';
import { chunked, collector, failureOf, range } from '../../support/rows.js';

const CSV = { format: 'csv', delimiter: ',' };

test.each([
  ['readRows', (bytes) => readRows(bytes, CSV)],
  ['an operator', (input, batchSize) => checkSorted({ ...CSV, key: 'k', input, batchSize, threads: 1 })],
])('%s finds the rows, or the fault and its line, that a naive parser does', (name, read) =>
  forAll(fc.tuple(anyBody, chunkSizes, fc.integer({ min: 1, max: 60 })), 300, async ([body, sizes, batchSize]) => {
    const expected = naiveRead(`a,b\n${body}`);
    // An operator needs a key, so there each row gets a first cell, and the other two are only counted in the scan.
    const starts = [0, ...naiveRows(body).map(({ end }) => end)];
    const keyed = naiveRows(body).map(({ isBlank, end }, at) => (isBlank ? '' : 'k,') + body.slice(starts[at], end));
    const text = name === 'readRows' ? `a,b\n${body}` : `k,a,b\n${keyed.join('')}`;
    const actual = await read(chunked(text, sizes), batchSize)
      .map(({ a, b }) => ({ a, b }))
      .toArray()
      .catch(({ code, line }) => ({ code, line }));
    expect(actual).toEqual(expected);
  }),
);

test('the last row end before any byte is the one that a scan from the start finds', () => {
  const { lastRowEnd } = delimitedBoundaries({ delimiter: 0x2c, newline: 0x0a, padded: false });
  return forAll(fc.array(likelyRow), 300, (rows) => {
    const text = rows.join('').replaceAll('é', 'e');
    const ends = [0, ...naiveRows(text).map(({ end }) => end)];
    const from = ends[ends.length >> 2];
    const limits = range(text.length - from + 1, (offset) => from + offset);
    expect(limits.map((to) => lastRowEnd(Buffer.from(text), from, to))).toEqual(
      limits.map((to) => ends.findLast((end) => end <= to)),
    );
  });
});

async function written(rows, options) {
  const bytes = collector();
  await pipeline(rows, writeRows(bytes, { format: 'csv', ...options }));
  return bytes.text();
}

test('what writeRows writes, csv-parse and readRows both read back', () => {
  const value = textOf([...PIECES, ' ', '\t', '\r', ';', '\ufeff'], 4).map((text) => text || null);
  const rows = fc.array(fc.record({ 'a,"': value, b: value }, { noNullPrototype: true }), { minLength: 1 });
  return forAll(fc.tuple(rows, fc.constantFrom(',', '\t', ';'), chunkSizes), 200, async ([rows, delimiter, sizes]) => {
    const text = await written(rows, { delimiter });
    expect(parse(text, { delimiter, columns: true, cast: (cell) => cell || null })).toEqual(rows);
    expect(await readRows(chunked(text, sizes), { format: 'csv', delimiter }).toArray()).toEqual(rows);
  });
});

test('skips a byte order mark and blank lines, wherever the chunks end', async () => {
  for (const size of range(12, (index) => index + 1)) {
    const rows = readRows(chunked('\ufeff\r\nid,note\r\n\r\n1,5" é\r\n2,"a\r\n""b"""\r\n\r\n3,', [size]), CSV);
    expect(await rows.toArray()).toEqual([
      { id: '1', note: '5" é' },
      { id: '2', note: 'a\r\n"b"' },
      { id: '3', note: null },
    ]);
  }
});

test('names the columns 1, 2, ... without a header', async () => {
  expect(await readRows(chunked('a,b\n'), { ...CSV, header: false }).toArray()).toEqual([{ 1: 'a', 2: 'b' }]);
});

test('keeps a column named __proto__ as data', async () => {
  const [row] = await readRows(chunked('__proto__,b\nx,y\n'), CSV).toArray();
  expect(JSON.stringify(row)).toBe('{"__proto__":"x","b":"y"}');
});

test('puts a column that first appears in a late row in the header, and widens the rows before it', async () => {
  const lines = (await written([...range(60_000, (id) => ({ id, note: 'a\nb'.padEnd(90) })), { late: 1 }])).split('\n');
  expect([...lines.slice(0, 2), lines[2].slice(-3), ...lines.slice(-2)]).toEqual([
    'id,note,late',
    '0,"a',
    ' ",',
    ',,1',
    '',
  ]);
});

test('refuses a column that "columns" does not list', async () => {
  expect(await failureOf(written([{ a: 1, b: 2 }], { columns: ['a'] }))).toMatchObject({ code: 'BAD_ROW' });
});
