import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect } from 'vitest';
import { checkSorted, diff, readRows, sort } from '../../index.ts';
import { delimitedBoundaries } from '../../lib/formats/delimited/boundaries.ts';
import { folder } from '../support/files.js';
import { naiveDiff, naiveSort } from '../support/oracle.js';
import { chunkSizes, textOf } from '../support/property.js';
import { chunked, range } from '../support/rows.js';
import { anyBody, likelyCell, likelyRow, naiveRead, naiveRows, PIECES } from './csv.js';
import { fuzz, outcomeOf } from './fuzz.js';

const CSV = { format: 'csv', delimiter: ',' };
const batchSize = fc.integer({ min: 1, max: 200 });
const edits = (pieces) => fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom('', ...pieces)), { maxLength: 2 });

function edited(text, changes) {
  const characters = [...text];
  for (const [where, count, insert] of changes) characters.splice(where % (characters.length + 1), count, insert);
  return characters.join('');
}

// A lone CR has rules of its own, which the naive parser lacks.
const csvText = fc
  .tuple(anyBody, edits(PIECES))
  .map(([body, changes]) => `a,b\n${edited(body, changes).replace(/\r(?!\n)/g, '')}`);

fuzz(
  'CSV gives the rows, or the fault and its line, of a naive parser',
  fc.tuple(csvText, chunkSizes),
  150,
  async ([text, sizes]) => {
    expect(await outcomeOf(readRows(chunked(text, sizes), CSV))).toEqual(naiveRead(text));
  },
);

fuzz(
  'keys scanned from CSV sort as its values do, wherever blocks end',
  fc.tuple(csvText, chunkSizes, batchSize, fc.constantFrom('a', 'b')),
  100,
  async ([text, sizes, batchSize, name]) => {
    const rows = naiveRead(text);
    const options = { key: [{ name }] };
    expect(await outcomeOf(sort({ ...CSV, ...options, input: chunked(text, sizes), batchSize, threads: 1 }))).toEqual(
      rows.code ? rows : naiveSort([{ rows, typed: false }], options),
    );
  },
);

fuzz(
  'a diff of two CSV files that share most bytes agrees with the oracle',
  fc.tuple(fc.array(fc.tuple(likelyRow, likelyRow, fc.nat(4))), chunkSizes, batchSize),
  60,
  async ([items, sizes, batchSize]) => {
    const texts = [0, 1].map((side) => `a,b\n${items.map((item) => item[item[2] === 0 ? side : 0]).join('')}`);
    const options = { key: [{ name: 'a' }], duplicates: 'pair' };
    const [before, after] = texts.map((text) => chunked(text, sizes));
    const sides = texts.map((text) => ({ rows: naiveRead(text), typed: false, columns: ['a', 'b'] }));
    expect(await outcomeOf(diff({ ...CSV, ...options, before, after, batchSize, threads: 1 }))).toEqual(
      naiveDiff(sides, options).changes,
    );
  },
);

const SPELLINGS = [
  { order: [0, 1, 2, 3], separator: ',', end: '\n' },
  { order: [0, 1, 2, 3], separator: ',', end: '\r\n', quotesAll: true },
  { order: [3, 1, 0, 2], separator: ',', end: '\n\n' },
  { order: [1, 2, 3, 0], separator: ', ', end: '\n' },
  { order: [0, 1, 2, 3], separator: ',', end: ',,\n' },
];
const cellValue = (cell) => (cell.startsWith('"') ? cell.slice(1, -1).replaceAll('""', '"') : cell) || null;

function spelled(rows, { order, separator, end, quotesAll }) {
  const spell = (cell) => (quotesAll && !cell.startsWith('"') ? `"${cell.replaceAll('"', '""')}"` : cell);
  return [['id', 'a', 'b', 'c'], ...rows]
    .map((row) => order.map((at) => spell(row[at])).join(separator) + end)
    .join('');
}

fuzz(
  'a diff of two CSV files agrees with the oracle, however each is spelled and whichever cells differ',
  fc.record({
    items: fc.array(fc.tuple(fc.array(likelyCell, { minLength: 4, maxLength: 4 }), fc.nat(20)), {
      minLength: 1,
      maxLength: 30,
      size: 'max',
    }),
    spellings: fc.tuple(fc.constantFrom(...SPELLINGS), fc.option(fc.constantFrom(...SPELLINGS), { freq: 2 })),
    options: fc.record({ sorted: fc.boolean(), ignore: fc.subarray(['a', 'c']) }),
    batchSize: fc.integer({ min: 20, max: 2000 }),
  }),
  60,
  async ({ items, spellings, options, batchSize }) => {
    // The last cell replaces the others that the bits of `edit` pick; 8 and 9 take the row from one side.
    const rowsOf = (side) =>
      items.flatMap(([[a, b, c, other], edit], id) => {
        const cells = [a, b, c].map((cell, at) => (side === 1 && edit < 8 && edit & (1 << at) ? other : cell));
        return edit === 8 + side ? [] : [[String(100 + id), ...cells]];
      });
    const path = folder();
    const sides = [0, 1].map((side) => {
      const spelling = spellings[side] ?? spellings[0];
      writeFileSync(path(`${side}.csv`), spelled(rowsOf(side), spelling));
      const columns = spelling.order.map((at) => ['id', 'a', 'b', 'c'][at]);
      const objectOf = (row) =>
        Object.fromEntries(spelling.order.map((at, place) => [columns[place], cellValue(row[at])]));
      return { rows: rowsOf(side).map(objectOf), typed: false, columns };
    });
    const keyed = { ...options, key: [{ name: 'id' }] };
    const [before, after] = [0, 1].map((side) => readRows(path(`${side}.csv`)));
    const changes = await diff({ ...keyed, before, after, batchSize, threads: 1 }).toArray();
    for (const change of changes) change.columns?.sort();
    expect(changes).toEqual(naiveDiff(sides, keyed).changes);
  },
);

const { lastRowEnd } = delimitedBoundaries({ delimiter: 0x2c, newline: 0x0a, padded: false });

fuzz(
  'a block of CSV ends where a scan from the start ends a row',
  textOf(['x', '"', '""', ',', '\n', '\r\n', ',"', '",'], 30),
  300,
  (given) => {
    const sound = naiveRows(given).filter(({ end }) => given[end - 1] === '\n');
    const ends = [0, ...sound.map(({ end }) => end)];
    const limits = range(ends.at(-1) + 1);
    const bytes = Buffer.from(given);
    expect(limits.map((to) => lastRowEnd(bytes, 0, to))).toEqual(limits.map((to) => ends.findLast((end) => end <= to)));
  },
);

const jsonLine = fc
  .tuple(
    fc.dictionary(
      fc.constantFrom(
        'a',
        'b',
        'é"',
        '__proto__',
        '',
        '0',
        'name_a_1',
        'name_a_2',
        'a_long_1_column_name',
        'a_long_2_column_name',
      ),
      fc.jsonValue({ maxDepth: 2, stringUnit: 'binary' }),
    ),
    fc.oneof(
      fc.constant([]),
      fc.constant([]),
      edits([...'{}[]",:\\ \t0-.eEu+x\x01', 'null', 'true', '\\u00', '"a":1,']),
    ),
  )
  .map(([value, changes]) => edited(JSON.stringify(value), changes));

function naiveLines(lines) {
  const rows = [];
  for (const [index, line] of lines.entries()) {
    if (/^[ \t]*$/.test(line)) continue;
    try {
      rows.push(JSON.parse(line));
    } catch {
      return { code: 'BAD_JSON', line: index + 1 };
    }
    if (!line.trimStart().startsWith('{')) return { code: 'BAD_JSON', line: index + 1 };
  }
  return rows;
}

/** Numbers that a double cannot hold come exact, where JSON.parse rounds them. */
const rounded = (rows) =>
  JSON.stringify(rows, (_name, value) =>
    typeof value === 'bigint' || value?.isLosslessNumber ? Number(String(value)) : value,
  );

fuzz(
  'NDJSON gives the rows, or the line of the fault, that JSON.parse does',
  fc.tuple(fc.array(jsonLine, { maxLength: 4 }), fc.constantFrom('\n', '\r\n'), chunkSizes, batchSize),
  150,
  async ([given, newline, sizes, batchSize]) => {
    const lines = ['{"k":null}', ...given];
    const input = () => readRows(chunked(lines.join(newline), sizes), { format: 'ndjson' });
    const expected = rounded(naiveLines(lines));
    expect(rounded(await outcomeOf(input()))).toBe(expected);
    expect(rounded(await outcomeOf(checkSorted({ key: 'k', input: input(), batchSize, threads: 1 })))).toBe(expected);
  },
);

const spelledKey = fc.oneof(
  textOf(['a', 'b', 'é', '😀', '\\u0061', '\\"', '\\\\', '\\n', '\\u0000', '\\u0001', '\\/', '1'], 4).map(
    (text) => `"${text}"`,
  ),
  fc.constantFrom('null', '0', '-1', '1', '10', '1.0', '1e1', '9', '0.5', '100', '1E2'),
);

fuzz(
  'keys scanned from NDJSON sort as its values do',
  fc.tuple(fc.array(fc.tuple(spelledKey, fc.constantFrom('"k":', ' "k" : ', '"\\u006b":', '"k":0,"k":'))), batchSize),
  100,
  async ([items, batchSize]) => {
    const isText = items[0]?.[0].startsWith('"');
    const lines = items
      .filter(([key]) => key === 'null' || key.startsWith('"') === isText)
      .map(([key, name], at) => `{"in":{"k":7},${name}${key},"at":${at}}`);
    const options = { key: [{ name: 'k' }] };
    const op = sort({ ...options, format: 'ndjson', input: chunked(lines.join('\n')), batchSize, threads: 1 });
    expect(await outcomeOf(op)).toEqual(naiveSort([{ rows: naiveLines(lines), typed: true }], options));
  },
);
