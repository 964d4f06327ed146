import { readFileSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { describe, expect, test } from 'vitest';
import { flag, readRows, writeRows } from '../../index.ts';
import { folder } from '../support/files.js';
import { failureOf } from '../support/rows.js';

const before = [
  { id: 1, fruit: 'apple', price: 3 },
  { id: 2, fruit: 'pear', price: 4 },
  { id: 3, fruit: 'plum', price: 5 },
];
const after = [
  { id: 4, fruit: 'fig', price: 9 },
  { id: 3, fruit: 'plum', price: 6 },
  { id: 1, fruit: 'apple', price: 3 },
];
const flagged = (options) => flag({ key: 'id', before, after, ...options }).toArray();

async function flagFiles(files, options) {
  const path = folder(files);
  const [before, after] = Object.keys(files).map((name) => readRows(path(name)));
  await pipeline(flag({ key: 'id', before, after, ...options }), writeRows(path('out.csv')));
  return readFileSync(path('out.csv'), 'utf8');
}

test.each([
  [undefined, '_change,id,n\nremoved,2,b\nchanged,3,C\nadded,4,d\n'],
  ['datastage-difference', 'id,n,diff\n1,a,2\n2,b,1\n3,C,3\n4,d,0\n'],
  ['datastage-capture', 'id,n,change_code\n2,b,2\n3,C,3\n4,d,1\n'],
  ['finedatalink', 'id,n,fdl_comparison_type\n1,a,Identical\n2,b,Removed\n3,C,Changed\n4,d,Added\n'],
  ['hop', 'id,n,flagfield\n1,a,identical\n2,b,deleted\n3,C,changed\n4,d,new\n'],
])('the preset %s has its column, codes and rows', async (preset, expected) => {
  const files = { 'a.csv': 'id,n\n1,a\n2,b\n3,c\n', 'b.csv': 'id,n\n4,d\n3,C\n1,a\n' };
  expect(await flagFiles(files, { preset })).toBe(expected);
});

test('the column and codes can be renamed, and any type kept or dropped', async () => {
  const options = { preset: 'datastage-capture', column: 'op', codes: { added: 'I' }, include: ['added', 'identical'] };
  expect(await flagged(options)).toEqual([
    { id: 1, fruit: 'apple', price: 3, op: 0 },
    { id: 4, fruit: 'fig', price: 9, op: 'I' },
  ]);
});

test('prefer gives a matched row the values of before, and leaves the others their own', async () => {
  expect((await flagged({ prefer: 'before' })).map(({ price }) => price)).toEqual([4, 5, 9]);
});

test('nothing is changed when no column is compared', async () => {
  const rows = await flagged({ preset: 'finedatalink', compare: [] });
  expect(rows.map((row) => row.fdl_comparison_type)).toEqual(['Identical', 'Removed', 'Identical', 'Added']);
});

test('a limit cuts the output, and neither the labels nor the counts', async () => {
  const op = flag({ key: 'id', before, after, preset: 'hop', limit: 2 });
  expect((await op.toArray()).map(({ id, flagfield }) => `${id} ${flagfield}`)).toEqual(['1 identical', '2 deleted']);
  expect(op.stats).toMatchObject({ added: 1, removed: 1, changed: 1, identical: 1 });
});

describe('a column that only before has', () => {
  const files = { 'a.csv': 'id,n,note\n1,a,x\n2,b,y\n', 'b.csv': 'id,n\n1,A\n3,c\n' };

  test('has become null if it is compared', async () => {
    expect(await flagFiles(files)).toBe('_change,id,n,note\nchanged,1,A,\nremoved,2,b,y\nadded,3,c,\n');
  });

  test('keeps its value if it is not', async () => {
    expect(await flagFiles(files, { compare: ['n'] })).toContain('changed,1,A,x\n');
  });

  test('is returned under its own name', async () => {
    expect(await flagFiles(files, { returnFields: ['note'] })).toContain('_change,id,n,note\nchanged,1,A,x\n');
  });
});

test('a return field whose name is taken gets the first free suffix', async () => {
  const files = { 'a.csv': 'id,n\n1,a\n2,b\n', 'b.csv': 'id,n,n1\n1,A,x\n3,c,y\n' };
  expect(await flagFiles(files, { returnFields: ['n', 'id'], preset: 'hop' })).toBe(
    'id,n,n1,n2,id1,flagfield\n1,A,x,a,1,changed\n2,b,,b,2,deleted\n3,c,y,,,new\n',
  );
});

test('a return field keeps its suffix in a row of after that lacks the column', async () => {
  const rows = await flagged({ after: [{ id: 1 }, { id: 3, price: 6 }], returnFields: ['price'] });
  expect(rows.map(({ price1 }) => price1)).toEqual([3, 4, 5]);
});

test.each([[['id', 'old=before.price', 'after.price']], [{ id: 'id', old: 'before.price', price: 'after.price' }]])(
  'select maps columns from either side: %j',
  async (select) => {
    expect(await flagged({ select })).toEqual([
      { _change: 'removed', id: 2, old: 4, price: null },
      { _change: 'changed', id: 3, old: 5, price: 6 },
      { _change: 'added', id: 4, old: null, price: 9 },
    ]);
  },
);

test("removed rows have after's names, whatever the format", async () => {
  const files = { 'a.ndjson': '{"no":1,"Name":"a"}\n', 'b.ndjson': '{"id":2,"name":"b"}\n' };
  expect(await flagFiles(files, { key: 'no=id' })).toBe('_change,id,name\nremoved,1,a\nadded,2,b\n');
});

test('each part of the key has its order, case sensitivity and place for nulls', async () => {
  const rows = await flagged({
    key: { name: 'k', order: 'desc', caseSensitive: false, nulls: 'last' },
    before: [{ k: 'a' }, { k: null }, { k: 'B' }],
    after: [{ k: 'b' }, { k: null }],
    preset: 'datastage-difference',
  });
  expect(rows).toEqual([
    { k: 'b', diff: 2 },
    { k: 'a', diff: 1 },
    { k: null, diff: 2 },
  ]);
});

test.each([
  [{ column: 'price' }, 'COLUMN_CLASH', '"column"'],
  [{ returnFields: ['prise'] }, 'UNKNOWN_COLUMN', 'Did you mean "price"'],
  [{ select: ['after.frut'] }, 'UNKNOWN_COLUMN', 'Did you mean "fruit"'],
  [{ select: ['frut'] }, 'UNKNOWN_COLUMN', 'Did you mean "fruit"'],
])('%j does not fit the inputs', async (options, code, words) => {
  expect(await failureOf(flagged(options))).toMatchObject({ code, message: expect.stringContaining(words) });
});

test.each([
  [{ preset: 'datastage' }, 'datastage-difference'],
  [{ codes: { inserted: 1 } }, 'added, removed'],
  [{ codes: { added: null } }, 'a number or some text'],
  [{ column: '' }, 'must be a name'],
  [{ prefer: 'left' }, 'before, after'],
  [{ select: [] }, 'before.price'],
  [{ select: ['a=b=c'] }, 'before.price'],
  [{ limit: -1 }, 'whole number'],
])('%j fails when the operator is made', (options, cure) => {
  expect(() => flag({ key: 'id', ...options })).toThrow(cure);
});
