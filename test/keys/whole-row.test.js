import { describe, expect, test } from 'vitest';
import { apply, diff, readRows } from '../../index.ts';
import { chunked, range } from '../support/rows.js';

const ndjson = (rows) =>
  readRows(chunked(rows.map((row) => `${JSON.stringify(row)}\n`).join('')), { format: 'ndjson' });
const csv = (...lines) => readRows(chunked(lines.join('\n')), { format: 'csv' });

async function changesOf(before, after, options) {
  const changes = await diff({ before, after, ...options }).toArray();
  return changes.map(({ type, before, after }) => [type, before ?? after]);
}

describe.each([
  ['objects', (rows) => rows],
  ['NDJSON', ndjson],
])('a diff of %s without a key', (_name, source) => {
  const late = (row) => source([{ a: 1 }, { a: 2, ...row }]);

  test.each([
    [{ type: { x: 'number' } }, '1.50', 1.5],
    [{ ignoreCase: true }, 'Oslo', 'OSLO'],
    [{ trim: true }, ' a', 'a'],
  ])('reads a late column under %j', async (options, x, other) => {
    expect(await changesOf(late({ x }), late({ x: other }), options)).toEqual([]);
    expect(await changesOf(late({ x }), late({ x: other }))).toHaveLength(2);
  });

  test('takes a late column that both have into the key under sharedColumns', async () => {
    const before = source([{ a: 1 }, { a: 1, x: 1, own: 1 }, { a: 1, x: 2 }, { a: 1, x: 3 }]);
    const after = source([{ a: 1 }, { a: 1, x: 4 }, { a: 1, x: 2 }, { a: 1, x: 1 }]);
    expect(await changesOf(before, after, { sharedColumns: true })).toEqual([
      ['removed', { a: 1, x: 3 }],
      ['added', { a: 1, x: 4 }],
    ]);
  });

  test.each([
    [['a', 1.5, true, { n: 1 }], ['a', '1.50', 'TRUE', '"{""n"": 1}"'], []],
    [[1, '007', 'n/a'], ['1.0', '007', 'n/a'], []],
    [[2, '2', true, 'true'], ['true', '2', 'true', '2'], []],
    [[5, true], ['1', '5'], []],
    [['00123', 123, '1.50', 1.5, '1,250'], ['123', '1.5', '00123', '1.50', '"1,250"'], []],
    [[true, 1, 'yes'], ['1', 'yes', 'true'], []],
    [
      [1, '007'],
      ['1', '7'],
      [
        ['added', { v: '7' }],
        ['removed', { v: '007' }],
      ],
    ],
    [
      [true, 'yes'],
      ['true', 'y'],
      [
        ['added', { v: 'y' }],
        ['removed', { v: 'yes' }],
      ],
    ],
  ])('reads CSV by each value of the mixed column %j', async (values, cells, expected) => {
    expect(await changesOf(source(values.map((v) => ({ v }))), csv('v', ...cells))).toEqual(expected);
  });

  test.each([
    [['1.50', 1.5], '1.50', 4],
    [['1', 1], '1.0', 3],
    [[1, true], '1', 4],
    [['2024-02-29', '[1]', [1]], '[1]', 4],
  ])('refuses to choose among %j for a second cell %s, until it has a type', async (values, cell, line) => {
    const changes = (options) => changesOf(source(values.map((v) => ({ v }))), csv('v', 'x', cell, cell), options);
    await expect(changes()).rejects.toMatchObject({ code: 'AMBIGUOUS_VALUE', side: 'after', line });
    expect(await changes({ type: { v: 'text' } })).toContainEqual(['added', { v: 'x' }]);
  });

  test('sees a kind that comes late in sorted rows', async () => {
    const rows = [...range(10_001, () => ({ v: 1 })), { v: '007' }];
    expect(await changesOf(source(rows), csv('v', ...range(10_001, () => '1'), '7'), { sorted: true })).toEqual([
      ['added', { v: '7' }],
      ['removed', { v: '007' }],
    ]);
  });

  test('reads CSV by a kind and a column that come after any sample', async () => {
    const rows = [...range(10_001, () => ({ v: 'a' })), { v: 1.5, x: 2 }];
    expect(
      await changesOf(csv('v,x', ...range(10_001, () => 'a,'), '1.50,2.0'), source(rows), { memory: '1MB' }),
    ).toEqual([]);
  });
});

test.each([
  ['both show it late', [{ a: 1 }, { City: 'x' }], {}],
  ['one shows it at once', [{ City: 'x' }, { a: 1 }], {}],
  ['it is listed', [{ a: 1 }, { City: 'x' }], { compare: ['CITY'] }],
])('a column of files matches across letter case where %s', async (_name, before, options) => {
  const after = (city) => ndjson([{ a: 1 }, { city }]);
  expect(await changesOf(ndjson(before), after('x'), options)).toEqual([]);
  expect(await changesOf(ndjson(before), after('y'), options)).toHaveLength(2);
});

test('a late column of files is ignored in any letter case', async () => {
  const [before, after] = [1, 2].map((At) => ndjson([{ a: 1 }, { a: 2, At }]));
  expect(await changesOf(before, after, { ignore: ['at'] })).toEqual([]);
});

test('the changes between CSV and a mixed column apply to either', async () => {
  const rows = [{ v: 1 }, { v: '007' }, { v: 'a' }, { v: 2.5 }];
  const text = () => csv('v', '1.0', '7', 'b', '2.50');
  for (const [before, after] of [
    [() => rows, text],
    [text, () => rows],
  ]) {
    const changes = await diff({ before: before(), after: after() }).toArray();
    const applied = await apply({ before: before(), changes }).toArray();
    expect(applied.map(({ v }) => String(v)).sort()).toEqual(
      before === text ? ['007', '1.0', '2.50', 'a'] : ['1', '2.5', '7', 'b'],
    );
  }
});

test('an event removes the very row of CSV that it holds', async () => {
  const before = () => csv('v', '007', '7');
  const changes = await diff({ before: before(), after: [{ v: 1 }, { v: '007' }] }).toArray();
  expect(await apply({ before: before(), changes }).toArray()).toEqual([{ v: '007' }, { v: 1 }]);
});

test('among too many strings to hold, only a cell in another spelling is refused', async () => {
  const strings = range(100_001, (index) => `${index}a`);
  const rows = [1.5, ...strings].map((v) => ({ v }));
  const changes = (cell) => changesOf(rows, csv('v', cell, strings.join('\n')));
  expect(await changes('1.5')).toEqual([]);
  await expect(changes('1.50')).rejects.toMatchObject({ code: 'AMBIGUOUS_VALUE', line: 2 });
});

test('strings that can be nothing else do not count as too many', async () => {
  const strings = range(100_001, (index) => `INV-${index}`);
  const rows = [1.5, ...strings].map((v) => ({ v }));
  expect(await changesOf(rows, csv('v', '1.50', strings.join('\n')))).toEqual([]);
});
