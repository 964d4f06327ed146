import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { expect, test } from 'vitest';
import { partition, Timestamp } from '../../index.ts';
import { range } from '../support/rows.js';

async function slicesOf(rows, options) {
  const op = partition({ key: 'k', ...options });
  const [, ...slices] = await Promise.all([
    pipeline(Readable.from(rows), op),
    ...op.parts.map((part) => part.toArray()),
  ]);
  return slices;
}

const sliceOf = async (row, options) => (await slicesOf([row], options)).findIndex(({ length }) => length > 0);

// The hashes are those of the reference MurmurHash3, and stand in the manual.
test.each([
  [[null], 0],
  [['hello'], 613153351],
  [['007'], 602572328],
  [['-1.50'], 2990372683],
  [['Yes'], 2484513939],
  [['2024-02-29'], 2649476962],
  [['größe', 1200], 2068441979],
])('the key %j has the hash %i', async (values, hash) => {
  const key = values.map((_, index) => `k${index}`);
  const row = Object.fromEntries(key.map((name, index) => [name, values[index]]));
  expect(await sliceOf(row, { key, parts: 251 })).toBe(hash % 251);
});

test.each([
  ['k', [7, '7', '007', '+7.0', 7n, '0.7e1']],
  ['k', [1.5, '1.50']],
  ['k', [0, '-0', false, 'No']],
  ['k', [true, 'TRUE', 'y', '1', 1]],
  ['k', [null, undefined, '']],
  ['k', [Number.POSITIVE_INFINITY, '+Infinity']],
  ['k', [new Date(0), '1970-01-01', '1970-01-01 02:00+02', Timestamp.parse('1970-01-01')]],
  ['k', [Buffer.from([1, 171]), '\\x01ab']],
  ['k', [{ a: [1], b: 2, c: null }, ' {"b":2.0,"a":[1]}']],
  ['k:date', ['2020-05-06', '2020-05-06T10:00:00Z']],
  ['k:ignore-case:desc', ['Straße', 'STRASSE']],
])('under %s, keys that a diff could match share a slice: %o', async (key, values) => {
  const slices = await slicesOf(
    values.map((k) => ({ k })),
    { key, parts: 61 },
  );
  expect(slices.map(({ length }) => length).filter(Boolean)).toEqual([values.length]);
});

test('slices are even, keep the input order, and can be read one after another', async () => {
  const op = partition({ key: 'k', parts: 4 });
  await pipeline(Readable.from(range(8000, (index) => ({ k: `${10n ** 30n + BigInt(8000 - index)}`, index }))), op);
  for (const [number, part] of op.parts.entries()) {
    const indexes = (await part.toArray()).map(({ index }) => index);
    expect(Math.abs(indexes.length - 2000)).toBeLessThan(150);
    expect(indexes).toEqual(indexes.toSorted((a, b) => a - b));
    expect(op.stats.parts[number]).toBe(indexes.length);
  }
});

test.each([
  [{ parts: 2 }, 'needs a "key"'],
  [{ key: 'k' }, 'whole number'],
  [{ key: 'k', parts: 0 }, 'whole number'],
  [{ key: 'k', parts: 1e9 }, 'at most 1024'],
])('%j fails when it is made', (options, cure) => {
  expect(() => partition(options)).toThrow(cure);
});
