import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { intersect, mergeRows, readRows, SKIP, writeRows } from '../../index.ts';
import { folder } from '../support/files.js';
import { collector, failureOf, range } from '../support/rows.js';

const ALL = ['both', 'onlyA', 'onlyB'];
const rows = (text) => text.split(' ').map((word) => ({ k: word[0] === '_' ? null : word[0], v: word }));
const glue = (a, b) => ({ v: a.v + b.v });

async function split(options) {
  const op = intersect({ key: 'k', outputs: ALL, transform: glue, ...options });
  const outputs = await Promise.all(ALL.map((name) => op[name].toArray()));
  return outputs.map((output) => output.map(({ v }) => v).join(' '));
}

test.each([
  [undefined, ['b1b3 b1b4 b2b3 b2b4', 'a1 a2', 'c1 c2']],
  ['first', ['b1b3', 'a1', 'c1']],
  ['last', ['b2b4', 'a2', 'c2']],
  ['pair', ['b1b3 b2b4', 'a1 a2', 'c1 c2']],
])('duplicates: %s', async (duplicates, expected) => {
  expect(await split({ a: rows('b1 a1 b2 a2'), b: rows('c1 b3 c2 b4'), duplicates })).toEqual(expected);
});

test('null keys match unless equalNull is false', async () => {
  const inputs = { a: rows('_1 a1'), b: rows('a2 _2') };
  expect(await split(inputs)).toEqual(['_1_2 a1a2', '', '']);
  expect(await split({ ...inputs, equalNull: false })).toEqual(['a1a2', '_1', '_2']);
});

test('the first output is the operator itself, and one that is not asked for does not exist', async () => {
  const op = intersect({ key: 'k', outputs: ['onlyB', 'onlyA'] });
  const [onlyA, onlyB] = [collector(), collector()];
  await Promise.all([
    pipeline(Readable.from(rows('a b')), op, onlyB),
    pipeline(Readable.from(rows('b c')), op.b),
    pipeline(op.onlyA, onlyA),
  ]);
  expect([onlyA.items, onlyB.items]).toEqual([[{ k: 'a', v: 'a' }], [{ k: 'c', v: 'c' }]]);
  expect(op.onlyB).toBe(op);
  expect(op.both).toBeUndefined();
});

test('a product that nobody asked for is counted, and never made', async () => {
  const many = range(50_000, () => ({ k: 1 }));
  const op = intersect({ key: 'k', sorted: true, a: [...many, { k: 2 }], b: many, outputs: ['onlyA'] });
  expect(await op.toArray()).toEqual([{ k: 2 }]);
  expect(op.stats).toEqual({ both: 2_500_000_000, onlyA: 1, onlyB: 0 });
});

test('outputs can be read one after another', async () => {
  const [a, b] = [0, 2000].map((from) => range(4000, (index) => ({ k: from + index })));
  const op = intersect({ key: 'k', a, b, outputs: ALL, transform: mergeRows, sorted: true });
  expect(await op.onlyB.toArray()).toEqual(b.slice(2000));
  expect(await op.toArray()).toEqual(a.slice(2000));
  expect(await op.onlyA.toArray()).toEqual(a.slice(0, 2000));
});

test('a key group larger than the memory meets every row of a, in order', async () => {
  const b = range(3000, (v) => ({ k: 'a', v }));
  const [both] = await split({ a: rows('ax ay'), b, sorted: true, memory: 8000 });
  expect(both).toBe(['ax', 'ay'].flatMap((left) => range(3000, (v) => left + v)).join(' '));
});

test('an async transform keeps the order, and SKIP drops a pair', async () => {
  async function transform(a, b) {
    if (a.k === 'a') await setImmediate();
    return a.k === 'b' ? SKIP : glue(a, b);
  }
  expect(await split({ a: rows('a b c d'), b: rows('a b c e'), transform })).toEqual(['aa cc', 'd', 'e']);
});

test('what a transform throws or rejects with stops the operator', async () => {
  const error = new Error('no');
  const thrower = () => {
    throw error;
  };
  for (const transform of [thrower, async () => thrower()]) {
    expect(await failureOf(split({ a: rows('a'), b: rows('a'), transform }))).toBe(error);
  }
});

test.each([[undefined], [null], ['text'], [[]]])(
  'a transform that returns %j is an error with its row',
  async (result) => {
    const error = await failureOf(split({ a: rows('a b'), b: rows('b'), transform: async () => result }));
    expect(error).toMatchObject({ code: 'BAD_ROW', side: 'a', line: 2, message: expect.stringContaining('SKIP') });
  },
);

test.each([
  ['itself', mergeRows],
  ['from another transform', (a, b, context) => mergeRows(a, b, context)],
])('mergeRows, %s, has a shared key once and numbers other clashes', async (_, transform) => {
  const path = folder({ 'a.csv': 'id,no,n\n1,7,"a,"\n', 'b.csv': 'N,ID,ref,n1\nb,1,7,c\n' });
  const [a, b] = ['a.csv', 'b.csv'].map((name) => readRows(path(name)));
  await pipeline(intersect({ key: '$id=$id;$no=$ref', a, b, transform }), writeRows(path('out.csv')));
  expect(readFileSync(path('out.csv'), 'utf8')).toBe('id,no,n,N2,ref,n1\n1,7,"a,",b,7,c\n');
});

test('mergeRows keeps names apart that differ in case, where rows are objects', async () => {
  const [a, b] = [[{ k: 1, n: 'a' }], [{ k: 1, N: 'b' }]];
  expect(await intersect({ key: 'k', a, b, transform: mergeRows }).toArray()).toEqual([{ k: 1, n: 'a', N: 'b' }]);
});

test("mergeRows never puts b's value in a column of a that one row lacks", async () => {
  const [a, b] = [[{ k: 1 }, { k: 2, n: 'a' }], [{ k: 1, n: 'b' }]];
  expect(await intersect({ key: 'k', a, b, transform: mergeRows }).toArray()).toEqual([{ k: 1, n1: 'b' }]);
});

test.each([
  [{ outputs: ['onlyA'] }, 'needs a "key"'],
  [{ key: 'k' }, 'Give mergeRows'],
  [{ key: 'k', outputs: [] }, 'one or more of both, onlyA, onlyB'],
  [{ key: 'k', outputs: ['onlyA', 'onlyA'] }, 'each once'],
  [{ key: 'k', outputs: ['left'] }, 'both, onlyA, onlyB'],
  [{ key: '$a=', outputs: ['onlyA'] }, 'id=customer_id'],
])('%j fails when the operator is made', (options, cure) => {
  expect(() => intersect(options)).toThrow(cure);
});
