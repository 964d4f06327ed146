import { describe, expect, test } from 'vitest';
import { diff, LosslessNumber, readRows, Timestamp } from '../../index.ts';
import { chunked, failureOf } from '../support/rows.js';

const csv = (text) => readRows(chunked(text), { format: 'csv', delimiter: ',' });
const ndjson = (text) => readRows(chunked(text), { format: 'ndjson' });
const text = (cell) => csv(`id,v\n1,${cell}\n`);
const typed = (v) => [{ id: 1, v }];
const changes = (before, after, options) => diff({ key: 'id', before, after, ...options }).toArray();
const typesOf = async (...args) => (await changes(...args)).map(({ type }) => type);
const NOON = new Date('2024-05-01T12:00:00Z');

describe.each([true, false])('values (sorted: %s)', (sorted) => {
  async function expectEqual(isEqual, left, right, options) {
    const expected = isEqual ? [] : ['changed'];
    expect(await typesOf(left(), right(), { sorted, ...options })).toEqual(expected);
    expect(await typesOf(right(), left(), { sorted, ...options })).toEqual(expected);
  }

  test.each([
    ['a', '"a"', true],
    ['', '""', true],
    ['5"', '"5"""', true],
    ['1.50', '1.5', false],
    ['a', 'a ', false],
    ['é', 'e\u0301', false],
  ])('text %j and text %j: %s', (a, b, isEqual) =>
    expectEqual(
      isEqual,
      () => text(a),
      () => text(b),
    ),
  );

  test.each([
    ['1.50', 1.5, true],
    ['', null, true],
    ['', '', true],
    ['', 0, false],
    ['TRUE', true, true],
    ['9007199254740993', 9007199254740993n, true],
    ['9007199254740993', 9007199254740992, false],
    ['2024-05-01 12:00:00', NOON, true],
    ['2024-05-01T12:00:00.0001Z', NOON, false],
    ['"{""a"": [1]}"', { a: [1] }, true],
    ['1.0', '1', false],
  ])('text %j and the value %o: %s', (a, b, isEqual) =>
    expectEqual(
      isEqual,
      () => text(a),
      () => typed(b),
    ),
  );

  test.each([
    ['1', 1, false],
    ['', null, false],
    [undefined, null, true],
    [1n, 1, true],
    [0, -0, true],
    [new LosslessNumber('1.10'), 1.1, true],
    [Number.NaN, Number.NaN, true],
    [Number.NaN, null, false],
    [NOON, Timestamp.parse('2024-05-01T14:00+02:00'), true],
    [NOON, NOON.toISOString(), false],
    [Buffer.from('a'), new Uint8Array([97]), true],
    [{ a: 1, b: [2n] }, { b: [2], a: 1, c: null }, true],
    [[1, 2], [2, 1], false],
  ])('the values %o and %o: %s', (a, b, isEqual) =>
    expectEqual(
      isEqual,
      () => typed(a),
      () => typed(b),
    ),
  );

  test.each([
    [{ type: { v: 'number' } }, '1e2', '100.0', true],
    [{ type: { v: 'number' } }, 'n/a', 'n/a', true],
    [{ type: { v: 'number' } }, 'n/a', 'N/A', false],
    [{ type: { v: 'number' } }, '0.10000000000000000001', '0.1', false],
    [{ type: { v: 'boolean' } }, 'yes', '1', true],
    [{ type: { v: 'date' } }, '2024-05-01', '2024-05-01 23:59', true],
    [{ type: { v: 'timestamp' } }, '2024-05-01 12:00', '2024-05-01T13:00+01', true],
    [{ tolerance: { v: 0.1 } }, '0.3', '0.4', true],
    [{ tolerance: { v: 0.1 } }, '0.3', '0.40000000000000000001', false],
    [{ tolerance: { v: 0.1 } }, '', '0', false],
  ])('under %j, %j and %j: %s', (options, a, b, isEqual) =>
    expectEqual(
      isEqual,
      () => text(a),
      () => text(b),
      options,
    ),
  );
});

describe('keys', () => {
  test('parts are never glued', async () => {
    expect(await typesOf(csv('a,b\nx,yz\n'), csv('a,b\nxy,z\n'), { key: 'a,b' })).toEqual(['removed', 'added']);
  });

  test.each([['a=c,b=d'], ['$a=$c;$b=$d'], [[{ name: ['a', 'c'] }, 'b=d']]])(
    '%j names columns on each side',
    async (key) => {
      expect(await changes(csv('a,b,v\n1,2,x\n'), csv('d,c,v\n2,1,y\n'), { key })).toMatchObject([
        { type: 'changed', key: { a: '1', b: '2' }, columns: ['v'] },
      ]);
    },
  );

  test.each(['user.id', { path: ['user', 'id'] }])('%j reaches into nested rows', async (key) => {
    expect(await changes(ndjson('{"user":{"id":1,"age":2}}'), [{ user: { id: 1, age: 3 } }], { key })).toMatchObject([
      { type: 'changed', key: { 'user.id': 1 }, columns: ['user'] },
    ]);
  });

  test('an untyped key takes the type of the other side', async () => {
    expect(await changes(csv('id\n9\n010\n'), [{ id: 9 }, { id: 10 }], { sorted: true })).toEqual([]);
  });

  test('a string key against a number key is an error that names the fix, which works', async () => {
    const error = await failureOf(changes([{ id: '1' }], [{ id: 1 }]));
    expect(error).toMatchObject({ code: 'KEY_TYPE', message: expect.stringContaining('"type"') });
    expect(await changes([{ id: '1' }], [{ id: 1 }], { key: 'id:number' })).toEqual([]);
  });

  test('null equals null unless equalNull is false', async () => {
    const rows = [{ id: null }];
    expect(await typesOf(rows, rows)).toEqual([]);
    expect(await typesOf(rows, rows, { equalNull: false })).toEqual(['removed', 'added']);
  });

  test('without a key, CSV and typed rows with the same values are the same', async () => {
    expect(await changes(csv('a,b\n1,x\n'), ndjson('{"a":1,"b":"x"}'), { key: undefined })).toEqual([]);
  });

  test('without a key, a column on one side only is still named', async () => {
    const op = diff({ before: csv('a,b\n1,\n'), after: csv('a\n1\n') });
    expect([await op.toArray(), op.stats.onlyBefore]).toEqual([[], ['b']]);
  });

  test('without a key, a column that comes late still counts', async () => {
    expect(await typesOf([{ a: 1 }, { a: 2, b: 1 }], [{ a: 1 }, { a: 2, b: 2 }], { key: undefined })).toEqual([
      'removed',
      'added',
    ]);
  });
});

describe('duplicates', () => {
  const before = [{ id: 1, v: 'a' }, { id: 2 }, { id: 1, v: 'b' }];
  const after = [{ id: 1, v: 'a' }, { id: 2 }];

  test('are an error that names the side, the key and both rows', async () => {
    const error = await failureOf(changes(before, after));
    expect(error).toMatchObject({ name: 'RowdiffError', code: 'DUPLICATE_KEY', side: 'before', line: 3 });
    expect(error.message).toContain('id=1, on rows 1 and 3');
  });

  test.each([
    ['first', []],
    ['last', [{ type: 'changed', before: { v: 'b' } }]],
    ['pair', [{ type: 'removed', before: { v: 'b' }, occurrence: 2 }]],
  ])('under %s', async (duplicates, expected) => {
    expect(await changes(before, after, { duplicates })).toMatchObject(expected);
  });

  test('cannot be crossed by diff', () => {
    expect(() => diff({ key: 'id', duplicates: 'cross' })).toThrow('Use one of: error, first, last, pair');
  });
});

describe('columns', () => {
  test('match in any order, and across letter case in files but not in objects', async () => {
    expect(await typesOf(csv('ID,Name\n1,a\n'), ndjson('{"name":"a","id":1}'))).toEqual([]);
    expect(await typesOf([{ id: 1, Name: 'a' }], [{ id: 1, name: 'a' }])).toEqual(['changed']);
  });

  test('match exactly where letter case tells two apart', async () => {
    expect(await changes(csv('id,a,A\n1,x,y\n'), csv('id,A,a\n1,y,z\n'))).toMatchObject([{ columns: ['a'] }]);
  });

  test.each([{ compare: ['nmae'] }, { ignore: ['nmae'] }, { type: { nmae: 'text' } }, { tolerance: { nmae: 1 } }])(
    'a misspelt one in %j is an error that suggests the nearest',
    async (options) => {
      const rows = [{ id: 1, name: 'a' }];
      for (const sorted of [true, false]) {
        const error = await failureOf(changes(rows, rows, { ...options, sorted }));
        expect(error).toMatchObject({
          code: 'UNKNOWN_COLUMN',
          message: expect.stringContaining('Did you mean "name"?'),
        });
      }
    },
  );
});
