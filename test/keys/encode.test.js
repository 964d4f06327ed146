import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LosslessNumber, sort } from '../../index.ts';
import { Page } from '../../lib/batch/page.ts';
import { compareEncoded } from '../../lib/keys/compare.ts';
import { encodeDigits, encodeText, encodeValue } from '../../lib/keys/encode.ts';
import { forAll, textOf } from '../support/property.js';

function pageOf(write) {
  const page = Page.allocate();
  write(page);
  return page;
}

function order(...keys) {
  const [a, b] = keys.map((parts) =>
    pageOf((page) => {
      for (const part of parts) encodeValue(page, part);
    }),
  );
  const result = compareEncoded(a.view, 0, a.length, b.view, 0);
  expect(result).toBe(Buffer.compare(a.used(), b.used()));
  return result;
}

const sign = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const text = textOf(['\0', '\x01', '\x02', 'a', 'b', '\x7f', 'é', '\uffff', '😀'], 6);
const byBytes = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));

test('text orders by code point, and parts one by one', () =>
  forAll(fc.tuple(text, text, text, text, fc.boolean()), 1000, ([a, b, other, d, same]) => {
    const c = same ? a : other;
    expect(order([a, b], [c, d])).toBe(byBytes(a, c) || byBytes(b, d));
  }));

test('decimals order by value at any length and exponent', () => {
  const digits = fc.oneof(fc.bigInt(-20n, 20n), fc.bigInt(-(10n ** 30n), 10n ** 30n));
  const decimal = fc.tuple(digits, fc.constantFrom(-200, -122, -121, -120, -1, 0, 1, 119, 120, 121, 200));
  const scaled = ([digits, exponent]) => digits * 10n ** BigInt(exponent + 200);
  const spelled = ([digits, exponent]) => new LosslessNumber(`${digits}e${exponent}`);
  return forAll(fc.tuple(decimal, decimal), 1000, ([a, b]) => {
    expect(order([spelled(a)], [spelled(b)])).toBe(sign(scaled(a), scaled(b)));
  });
});

test('numbers, bigints and dates order as the language orders them', () => {
  const number = fc.oneof(fc.double({ noNaN: true }), fc.integer(), fc.integer().map(BigInt), fc.nat(20));
  const date = fc.date({ noInvalidDate: true });
  return forAll(fc.oneof(fc.tuple(number, number), fc.tuple(date, date)), 1000, ([a, b]) => {
    expect(order([a], [b])).toBe(sign(a, b));
  });
});

test('the shortcuts from bytes give the encoding of the value', () => {
  const encoded = (write) => [...pageOf(write).used()];
  return forAll(fc.tuple(text, fc.bigInt(1n, 10n ** 40n), fc.nat(3)), 300, ([text, digits, zeros]) => {
    const source = pageOf((page) => page.appendString(text));
    const integer = digits * 10n ** BigInt(zeros);
    const bytes = Buffer.from(String(integer));
    expect(encoded((page) => encodeText(page, source, 0, source.length))).toEqual(
      encoded((page) => encodeValue(page, text)),
    );
    expect(encoded((page) => encodeDigits(page, bytes, 0, bytes.length))).toEqual(
      encoded((page) => encodeValue(page, integer)),
    );
  });
});

test.each([
  ['id', [null, '10', '9', 'Z', 'a', '\uff5e', '😀']],
  ['id:desc', [null, 'b', 'ab', 'a']],
  ['id:desc:nulls-last', ['b', 'a', null]],
  ['id:ignore-case', ['a', 'B', 'c']],
  ['id:number', ['-1e3', '0.5', '9', '10', '9007199254740992', '9007199254740993', 'n/a']],
  ['id:boolean', ['no', 'TRUE']],
  ['id:timestamp', ['2024-01-01T01:00+02:00', '2024-01-01 00:00', '2024-01-01T00:00:00.000001Z']],
])('the key %s orders %j', async (key, ids) => {
  const rows = await sort({ key, input: ids.toReversed().map((id) => ({ id })) }).toArray();
  expect(rows.map(({ id }) => id)).toEqual(ids);
});
