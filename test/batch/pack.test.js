import { isUtf8 } from 'node:buffer';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LosslessNumber, sort, Timestamp } from '../../index.ts';
import { pack, unpack } from '../../lib/batch/pack.ts';
import { Page } from '../../lib/batch/page.ts';
import { appendValue, readValues } from '../../lib/batch/value-list.ts';
import { forAll } from '../support/property.js';
import { failureOf } from '../support/rows.js';

const scalar = fc.oneof(
  fc.constantFrom(undefined, null, true, Number.NaN, -0, Number.NEGATIVE_INFINITY, '\ud800', '\n'),
  fc.constantFrom(
    new LosslessNumber('1.10'),
    Timestamp.parse('2024-02-29'),
    Timestamp.parse('2024-01-01T00:00:00.0000001Z'),
  ),
  fc.double(),
  fc.bigInt(),
  fc.string({ unit: 'binary' }),
  fc.date(),
  fc.uint8Array(),
  fc.uint8Array().map((bytes) => Buffer.from(bytes)),
);
const name = fc.constantFrom('a', 'b', '0', '', '__proto__', 'toJSON', 'stored', 'length');
const { row, value } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, fc.array(tie('value'), { maxLength: 3 }), tie('row')),
  row: fc.dictionary(name, tie('value'), { noNullPrototype: true }),
}));

test('a packed row is one line of UTF-8, and comes back equal', () =>
  forAll(row, 400, (given) => {
    const text = Buffer.from(pack(given)).toString();
    expect(text).not.toContain('\n');
    expect(unpack(text)).toStrictEqual(given);
  }));

const oddText = fc.string({
  unit: fc.constantFrom('a', '\0', '\x01', '\x07', 'é', '\ud800', '\ufeff'),
  maxLength: 60,
  size: 'max',
});

test('a list of values is UTF-8, and comes back equal', () =>
  forAll(fc.array(fc.oneof(value, scalar, oddText, fc.string({ minLength: 47, maxLength: 50 }))), 400, (given) => {
    const page = Page.allocate(0);
    for (const each of given) appendValue(page, each);
    expect(isUtf8(page.used())).toBe(true);
    expect(readValues(page.used().toString())).toStrictEqual(given);
  }));

class Money {
  #cents;
  constructor(cents) {
    this.#cents = cents;
  }
  get cents() {
    return this.#cents;
  }
}

test.each([new Money(1), new Map(), () => {}, Symbol('s'), /x/])('refuses %s even in one row', async (value) => {
  const error = await failureOf(sort({ key: 'id', input: [{ id: 1, value }] }));
  expect(error).toMatchObject({ code: 'UNSTORABLE_VALUE', side: 'input', line: 1 });
});

test('refuses a row that holds itself', async () => {
  const row = { id: 1 };
  row.self = row;
  expect(await failureOf(sort({ key: 'id', input: [row] }))).toMatchObject({ code: 'OVER_LIMIT' });
});

test('a codec carries instances through the disk', async () => {
  const codec = {
    encode: ({ id, price }) => Buffer.from([id, price.cents]),
    decode: ([id, cents]) => ({ id, price: new Money(cents) }),
  };
  const input = [3, 1, 2].map((id) => ({ id, price: new Money(id * 10) }));
  const rows = await sort({ key: 'id', input, codec, memory: 16 }).toArray();
  expect(rows.map(({ price }) => price.cents)).toEqual([10, 20, 30]);
});
