import { pipeline } from 'node:stream/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LosslessNumber, readRows, writeRows } from '../../../index.ts';
import { chunkSizes, forAll } from '../../support/property.js';
import { chunked, collector, failureOf } from '../../support/rows.js';

const read = (text, format, sizes) => readRows(chunked(text, sizes), { format });
const anyObject = fc
  .dictionary(fc.constantFrom('a', 'b', 'é"', '__proto__', ''), fc.jsonValue({ maxDepth: 2, stringUnit: 'binary' }))
  .map((value) => JSON.stringify(value));

test('the NDJSON scanner accepts just the lines that JSON.parse does, and names the first other', () => {
  const edit = fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom('', ...'{}[]",:\\ \t0-.eEu+x\x01', 'null', '00'));
  const edited = fc.tuple(anyObject, edit).map(([text, [where, count, insert]]) => {
    const characters = [...text];
    return characters.toSpliced(where % characters.length, count, insert).join('');
  });
  const isObject = (line) => {
    try {
      return JSON.parse(line)?.constructor === Object;
    } catch {
      return false;
    }
  };
  return forAll(fc.tuple(anyObject, edited, chunkSizes), 600, async ([sound, doubtful, sizes]) => {
    const rows = read(`${sound}\r\n\n${doubtful}\n${sound}`, 'ndjson', sizes).toArray();
    if (isObject(doubtful)) expect(await rows).toHaveLength(3);
    else expect(await failureOf(rows)).toMatchObject({ code: 'BAD_JSON', line: 3 });
  });
});

describe.each([
  ['ndjson', (items) => items.map((item) => `${item}\n`).join('')],
  ['json', (items) => `[\n${items.join(',\n')}\n]\n`],
])('%s', (format, spell) => {
  test('gives the values that JSON.parse does, wherever the chunks end', () =>
    forAll(fc.tuple(fc.array(anyObject), chunkSizes), 150, async ([items, sizes]) => {
      const rows = await read(spell(items), format, sizes).toArray();
      // An integer past 2^53 is a bigint, of the digits that the double prints as.
      const asDoubles = (_name, value) => (typeof value === 'bigint' ? Number(value) : value);
      expect(rows.map((row) => JSON.stringify(row, asDoubles))).toEqual(items);
    }));

  test('keeps every digit of a number, in and out', async () => {
    const text = spell(['{"a":1.5,"b":9007199254740993,"c":[0.12345678901234567890123],"d":1e400}']);
    const rows = await read(text, format).toArray();
    expect(rows).toEqual([
      {
        a: 1.5,
        b: 9007199254740993n,
        c: [new LosslessNumber('0.12345678901234567890123')],
        d: new LosslessNumber('1e400'),
      },
    ]);
    const bytes = collector();
    await pipeline(rows, writeRows(bytes, { format }));
    expect(bytes.text()).toBe(text);
  });
});

test('empty NDJSON is no rows, but an empty JSON file is an error', async () => {
  expect(await read('', 'ndjson').toArray()).toEqual([]);
  expect(await failureOf(read('', 'json'))).toMatchObject({ code: 'BAD_JSON' });
});
