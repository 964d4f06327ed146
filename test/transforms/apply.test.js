import { readFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { describe, expect, test } from 'vitest';
import { apply, diff, flag, LosslessNumber, readRows, Timestamp, writeRows } from '../../index.ts';
import { folder } from '../support/files.js';
import { failureOf } from '../support/rows.js';

const before = [
  { id: 1, n: 'a' },
  { id: 2, n: 'b' },
  { id: 3, n: 'c' },
];
const after = [
  { id: 1, n: 'a' },
  { id: 3, n: 'C' },
  { id: 4, n: 'd' },
];
const applied = (options) => apply({ key: 'id', before, ...options }).toArray();
const eventsOf = (options) => diff({ key: 'id', before, after, ...options }).toArray();

/** The changes, once they have been through a file. */
async function saved(changes, name) {
  const path = folder()(name);
  await pipeline(changes, writeRows(path));
  return readRows(path);
}

/** Applies the second file to the first, and gives CSV. */
async function applyFiles(files, options) {
  const path = folder(files);
  const [before, changes] = Object.keys(files).map((name) => readRows(path(name)));
  await pipeline(apply({ key: 'id', before, changes, ...options }), writeRows(path('out.csv')));
  return readFileSync(path('out.csv'), 'utf8');
}

test('events in any order turn before into after, and reversed, back', async () => {
  const changes = (await eventsOf()).reverse();
  const op = apply({ key: 'id', before, changes });
  expect(await op.toArray()).toEqual(after);
  expect(op.stats).toEqual({ added: 1, removed: 1, changed: 1, identical: 0, rejected: 0 });
  expect(await applied({ before: after, changes, reverse: true })).toEqual(before);
});

test.each([
  {},
  { preset: 'datastage-difference' },
  { preset: 'datastage-capture' },
  { preset: 'finedatalink' },
  { preset: 'hop', column: 'op', codes: { added: 7 } },
])('rows flagged under %j are read under the same', async (coding) => {
  const flagged = () => flag({ key: 'id', before, after, ...coding });
  expect(await applied({ changes: flagged(), ...coding })).toEqual(after);
  expect(await applied({ changes: await saved(flagged(), 'c.csv'), ...coding })).toEqual(after);
});

test('sorted rows come out while the changes are still open', async () => {
  const changes = new PassThrough({ objectMode: true });
  changes.write({ type: 'removed', key: { id: 2 }, before: before[1] });
  const rows = apply({ key: 'id', sorted: true, before, changes })[Symbol.asyncIterator]();
  expect((await rows.next()).value).toEqual({ id: 1, n: 'a' });
  await rows.return();
});

describe('values that JSON or text lacks', () => {
  const rowOf = (id, n) => ({
    id,
    big: 2n ** 70n + BigInt(n),
    exact: new LosslessNumber(`0.1234567890123456789${n}`),
    at: new Date(n),
    fine: Timestamp.parse(`2020-01-01T00:00:00.00000${n}Z`),
    bytes: Buffer.from([n, 255]),
    odd: n === 1 ? Number.NaN : Number.NEGATIVE_INFINITY,
    nested: { list: [n, 'x'] },
    on: n === 1,
  });
  const [old, young] = [[rowOf(1, 1)], [rowOf(1, 2), rowOf(2, 3)]];

  test.each(['c.ndjson', 'c.json', 'c.csv'])('come back from %s', async (name) => {
    const changes = await saved(diff({ key: 'id', before: old, after: young }), name);
    expect(await applied({ before: old, changes })).toEqual(young);
  });

  test('are checked and restored in reverse', async () => {
    const changes = await saved(diff({ key: 'id', before: old, after: young }), 'c.ndjson');
    expect(await applied({ before: young, changes, reverse: true })).toEqual(old);
  });
});

test('rows that need a codec pass through it', async () => {
  class Item {
    constructor(id, n) {
      Object.assign(this, { id, n });
    }
  }
  const codec = {
    encode: ({ id, n }) => `${id}:${n}`,
    decode: (text) => new Item(+text.split(':')[0], text.split(':')[1]),
  };
  const [old, young] = [before, after].map((rows) => rows.map(({ id, n }) => new Item(id, n)));
  const changes = await eventsOf({ before: old, after: young, codec });
  expect(await applied({ before: old, changes, codec })).toStrictEqual(young);
});

test("after's key and letter case give way to before's", async () => {
  const path = folder({ 'a.csv': 'id,Name\n1,a\n2,b\n', 'b.csv': 'name,no\nA,1\nc,3\n' });
  const changesOf = (name) =>
    saved(diff({ key: 'id=no', before: readRows(path('a.csv')), after: readRows(path('b.csv')) }), name);
  for (const name of ['c.csv', 'c.ndjson']) {
    expect(await applied({ key: 'id=no', before: readRows(path('a.csv')), changes: await changesOf(name) })).toEqual([
      { id: '1', Name: 'A' },
      { id: '3', Name: 'c' },
    ]);
  }
  const back = { key: 'id=no', before: readRows(path('b.csv')), changes: await changesOf('c.ndjson'), reverse: true };
  expect(await applied(back)).toEqual([
    { no: '1', name: 'a' },
    { no: '2', name: 'b' },
  ]);
});

test("a type given under after's name for the key still holds", async () => {
  const files = { 'a.csv': 'id,n\n9,a\n010,b\n', 'c.csv': '_change,no,n\nchanged,10,B\n' };
  expect(await applyFiles(files, { key: 'id=no', type: { no: 'number' } })).toBe('id,n\n9,a\n10,B\n');
});

test('flagged rows find an untyped key that matched a typed one in another spelling', async () => {
  const path = folder({ 'a.csv': 'id,n\n1.50,a\n' });
  const changes = await saved(
    diff({ key: 'id', before: readRows(path('a.csv')), after: [{ id: 1.5, n: 'b' }] }),
    'c.csv',
  );
  expect(await applied({ before: readRows(path('a.csv')), changes })).toEqual([{ id: '1.50', n: 'b' }]);
});

test('untouched rows keep their bytes, and a column that the changes lack keeps its values', async () => {
  const files = {
    'a.csv': 'id,n,note\n"1",1.50,"x"\n2,b,y\n',
    'c.csv': 'n,_change,id,more\nB,changed,2,m\nc,added,3,\n',
  };
  expect(await applyFiles(files)).toBe('id,n,note,more\n"1",1.50,"x",\n2,B,y,m\n3,c,,\n');
});

test('an event drops a compared column that after lacks, and keeps one that was not compared', async () => {
  const sides = { before: [{ id: 1, n: 'a', note: 'x' }], after: [{ id: 1, n: 'b' }] };
  expect(await applied({ ...sides, changes: await eventsOf(sides) })).toEqual([{ id: 1, n: 'b' }]);
  const changes = await eventsOf({ ...sides, sharedColumns: true });
  expect(await applied({ ...sides, changes })).toEqual([{ id: 1, n: 'b', note: 'x' }]);
});

test('under sharedColumns, a column that only after has stays out', async () => {
  const files = { 'a.csv': 'id,n\n1,a\n2,b\n', 'c.csv': '_change,id,n,more\nchanged,2,B,m\n' };
  expect(await applyFiles(files, { sharedColumns: true })).toBe('id,n\n1,a\n2,B\n');
});

test('paired duplicates are found by their occurrence', async () => {
  const [old, young] = ['a b c', 'a B'].map((text) => text.split(' ').map((n) => ({ id: 1, n })));
  const changes = (await eventsOf({ before: old, after: young, duplicates: 'pair' })).reverse();
  expect(await applied({ before: old, changes, duplicates: 'pair' })).toEqual(young);
  expect(await applied({ before: young, changes, duplicates: 'pair', reverse: true })).toEqual(old);
  expect((await failureOf(applied({ before: old, changes }))).message).toContain('Set "duplicates"');
});

test('without a key, rows are added and removed one for one', async () => {
  const files = { 'a.csv': 'n\na\na\nb\n', 'c.csv': '_change,n\nadded,b\nremoved,a\n' };
  expect(await applyFiles(files, { key: undefined })).toBe('n\na\nb\nb\n');
});

describe('a change that does not fit', () => {
  const misfits = [
    [{ type: 'added', key: { id: 1 }, after: { id: 1, n: 'z' } }, 'the key to add exists'],
    [
      { type: 'changed', key: { id: 2 }, before: { id: 2, n: 'x' }, after: { id: 2, n: 'y' }, columns: ['n'] },
      '"n" is "b", but the change expects "x"',
    ],
    [{ type: 'removed', key: { id: 3 }, before: { id: 3 } }, '"n" is "c", but the change expects null'],
    [{ type: 'removed', key: { id: 8 }, before: { id: 8, n: 'x' } }, 'the row to remove does not exist'],
    [{ _change: 'changed', id: 9, n: 'x' }, 'the row to change does not exist'],
  ];

  test.each(misfits)('%j is an error', async (change, reason) => {
    const error = await failureOf(applied({ changes: [{ _change: 'added', id: 0 }, change] }));
    expect(error).toMatchObject({ code: 'CHANGE_CONFLICT', side: 'changes', line: 2 });
    expect(error.message).toContain(reason);
  });

  test('goes to rejects with its reason, and leaves its row as it was', async () => {
    const op = apply({ key: 'id', before, changes: misfits.map(([change]) => change), rejects: true });
    expect(await op.toArray()).toEqual(before);
    expect(await op.rejects.toArray()).toEqual(misfits.map(([change, reason]) => ({ ...change, reason })));
    expect(op.stats.rejected).toBe(5);
  });

  test('does not slip through a misspelt name in compare', async () => {
    const error = await failureOf(applied({ changes: [misfits[1][0]], compare: ['nn'] }));
    expect(error).toMatchObject({ code: 'UNKNOWN_COLUMN', message: expect.stringContaining('Did you mean "n"') });
  });

  test('is judged by the options of the comparison', async () => {
    expect(await applied({ changes: [misfits[1][0]], ignore: ['n'] })).toContainEqual({ id: 2, n: 'y' });
  });
});

test.each([
  ['c.csv', '_change,id\nadded,7\nnew,8\n', {}, { code: 'BAD_ROW', line: 3 }, '"preset" or "codes"'],
  ['c.csv', 'id,flagfield\n7,new\n', {}, { code: 'BAD_ROW', side: 'changes' }, '"preset" or "column"'],
  ['c.csv', '_change,n\nadded,x\n', {}, { code: 'UNKNOWN_COLUMN', side: 'changes' }, '"id"'],
  ['c.csv', '_change,id\nadded,7\nadded,7\n', {}, { code: 'DUPLICATE_KEY', line: 3 }, 'id="7"'],
  ['c.csv', '_change,id\nadded,7\n', { reverse: true }, { code: 'BAD_OPTION' }, 'change events'],
  ['c.csv', '_change,id\nadded,7\n', { duplicates: 'pair' }, { code: 'BAD_OPTION' }, 'change events'],
  ['c.csv', '_change,id\nadded,8\nadded,7\n', { sorted: true }, { code: 'NOT_SORTED', line: 3 }, 'id="7"'],
  ['c.ndjson', '{"_change":"added","id":7}\n\n{"id":8}\n', {}, { code: 'BAD_ROW', line: 3 }, 'a change event'],
  ['c.ndjson', '{"_change":"added","id":7}\n{"id"\n', {}, { code: 'BAD_JSON', line: 2 }, 'c.ndjson:2 (changes)'],
  ['c.ndjson', '{"type":"added","key":{},"after":{"id":7},"types":[["date","x"]]}', {}, { line: 1 }, 'fits no value'],
])('%s with %j and %j is refused', async (name, text, options, fields, words) => {
  const error = await failureOf(applyFiles({ 'a.csv': 'id,n\n1,a\n', [name]: text }, options));
  expect(error).toMatchObject({ ...fields, message: expect.stringContaining(words) });
});

test.each([
  [{ equalNull: false }, 'Leave it out'],
  [{ codes: { added: 'changed' } }, 'Give each its own'],
  [{ preset: 'kettle' }, 'hop'],
])('%j fails when the operator is made', (options, cure) => {
  expect(() => apply({ key: 'id', ...options })).toThrow(cure);
});
