import { pipeline } from 'node:stream/promises';
import { describe, expect, test } from 'vitest';
import { apply, diff, flag, intersect, mergeRows, partition, readRows, sort, writeRows } from '../../index.ts';
import { folder } from '../support/files.js';
import { chunked, range } from '../support/rows.js';

/** With ROWDIFF_EFFORT the sizes are those that the manual promises. The usual run takes a small part of them. */
const [CELL_BYTES, COLUMNS] = process.env.ROWDIFF_EFFORT ? [50 * 2 ** 20, 20_000] : [2 ** 18, 300];
const TEXT = ['csv', 'tsv', 'ndjson', 'json'];
const LINE = `${'Plain words, '.repeat(15)}"é"\n`;

const rowOf = (key, names) => (id, value) => Object.fromEntries([[key, id], ...names.map((name) => [name, value])]);
const ODD = ['__proto__', 'constructor', 'toString', 'hasOwnProperty', 'toJSON', 'length', 'then', '10', '2'];

const SHAPES = {
  'a long cell': { formats: TEXT, key: 'id', names: ['v'], value: LINE.repeat(CELL_BYTES / LINE.length + 1) },
  'many columns': { formats: TEXT, key: 'id', names: range(COLUMNS, (at) => `c${at}`) },
  ...Object.fromEntries(
    ['__proto__', 'constructor', '10'].map((key) => [
      `odd names, keyed by ${key}`,
      { formats: ['csv', 'ndjson', 'json', 'xlsx'], key, names: ODD.filter((name) => name !== key) },
    ]),
  ),
};

/** As text, since `toEqual` would overlook "__proto__", and print a long cell whole. */
function expectRows(actual, expected) {
  const [a, b] = [actual, expected].map((rows) => JSON.stringify(rows.map((row) => Object.entries(row).sort())));
  expect(a === b || a.slice(0, 1000)).toBe(true);
}

describe.each(Object.entries(SHAPES))('with %s', (_name, { formats, key, names, value = 'old' }) => {
  test.each(formats)('every operator reads and writes %s', { timeout: 300_000 }, async (format) => {
    const path = folder();
    const file = (name) => path(`${name}.${format}`);
    const read = (name) => readRows(file(name));
    const saved = (rows, name = 'out') => pipeline(rows, writeRows(file(name))).then(() => read(name).toArray());
    const row = rowOf(key, names);
    const [olds, news] = [
      [row('b', value), row('a', 'same')],
      [row('a', 'same'), row('b', `${value}!`)],
    ];
    expectRows(await saved(olds, 'old'), olds);
    await pipeline(news, writeRows(file('new')));
    const sides = () => ({ before: read('old'), after: read('new') });

    const changes = diff({ key, ...sides() });
    await pipeline(changes, writeRows(file('changes')));
    expectRows([changes.stats.columns], [Object.fromEntries(names.map((name) => [name, 1]))]);
    expectRows(await saved(apply({ key, before: read('old'), changes: read('changes') })), news);
    expectRows(await saved(flag({ key, ...sides() })), [{ ...news[1], _change: 'changed' }]);
    expectRows(await saved(sort({ key, input: read('old') })), olds.toReversed());
    expect((await diff({ before: read('old'), after: news }).toArray()).map(({ type }) => type)).toEqual([
      'removed',
      'added',
    ]);

    const both = intersect({ key, a: read('old'), b: [rowOf(key, ['more'])('b', 'x')], transform: mergeRows });
    expectRows(await saved(both), [{ ...olds[0], more: 'x' }]);
    const slices = partition({ key, parts: 1 });
    expectRows((await Promise.all([saved(slices.parts[0]), pipeline(read('old'), slices)]))[0], olds);
  });
});

test('a row that lacks an odd column holds null there, not what objects inherit', async () => {
  const after = [rowOf('id', ODD)(1, null), { id: 2 }];
  const op = diff({ key: 'id', before: [{ id: 1 }, rowOf('id', ODD)(2, null)], after });
  expect([await op.toArray(), op.stats.identical]).toEqual([[], 2]);
});

test('a long cell full of escapes may stand beside an exact number', async () => {
  const text = `{"id":9007199254740993,"v":"${'\\n'.repeat(12e6)}"}\n`;
  const [row] = await readRows(chunked(text), { format: 'ndjson' }).toArray();
  expect([row.id, row.v.length]).toEqual([9007199254740993n, 12e6]);
});
