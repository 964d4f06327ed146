import { pipeline } from 'node:stream/promises';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkSorted, diff, mergeSorted, sort, writeRows } from '../../index.ts';
import { folder } from '../support/files.js';
import { keyOrder, naiveDiff, naiveSort } from '../support/oracle.js';
import { forAll } from '../support/property.js';
import { collector } from '../support/rows.js';
import { anyKey, anyResources, inputOptions, relatedRows, sideOf, spellingPair } from '../support/tables.js';

const inputs = { rows: relatedRows, spellings: spellingPair, resources: anyResources };

const comparing = fc.record({
  key: anyKey,
  duplicates: fc.constantFrom('pair', 'first', 'last', 'error'),
  sorted: fc.boolean(),
  shortcuts: fc.constantFrom(true, true, false),
  equalNull: fc.constantFrom(true, true, false),
  sharedColumns: fc.constantFrom(false, false, true),
  include: fc.constantFrom(undefined, undefined, ['identical', 'added']),
  compare: fc.constantFrom(undefined, undefined, undefined, ['a'], []),
  ignore: fc.constantFrom(undefined, undefined, ['b']),
  type: fc.constantFrom(undefined, undefined, { a: 'number' }, { b: 'text' }),
  tolerance: fc.constantFrom(undefined, undefined, { a: 0.5 }),
});

function sidesOf({ rows, spellings }, { key, sorted }) {
  const sides = rows.map((each, index) => sideOf(each, spellings[index]));
  const { compare } = keyOrder(key, sides);
  if (sorted) for (const side of sides) side.rows.sort(compare);
  return sides;
}

/** The result of `work`, or the code of its error. Any but the `expected` error is thrown, to be seen whole. */
async function outcome(work, expected = 'DUPLICATE_KEY') {
  try {
    return await work();
  } catch (error) {
    if (error.code !== expected) throw error;
    return error.code;
  }
}

async function csvOf(operator) {
  const bytes = collector();
  await pipeline(operator, writeRows(bytes, { format: 'csv' }));
  // A cell that came with a stray quote is copied as it stands.
  return parse(bytes.text(), { columns: true, relax_quotes: true }).map(withoutEmpties);
}

const withoutEmpties = (row) =>
  Object.fromEntries(
    Object.entries(row).flatMap(([name, value]) => ((value ?? '') === '' ? [] : [[name, `${value}`]])),
  );

test('diff agrees with the oracle, whatever the formats, chunks, budget and options', () => {
  const path = folder();
  return forAll(fc.record({ ...inputs, options: comparing }), 300, async (given) => {
    const { options, spellings, resources } = given;
    const sides = sidesOf(given, options);
    const actual = await outcome(async () => {
      const op = diff({ ...options, ...resources, ...inputOptions(['before', 'after'], sides, spellings, path) });
      const changes = (await op.toArray()).map((change) => ({ ...change, columns: change.columns?.toSorted() }));
      return { changes, stats: op.stats };
    });
    expect(actual).toEqual(await outcome(() => naiveDiff(sides, options)));
  });
});

test('diff written as CSV holds the same changes as flat rows', () => {
  const path = folder();
  return forAll(fc.record({ ...inputs, options: comparing }), 100, async (given) => {
    const options = { ...given.options, duplicates: 'pair' };
    const sides = sidesOf(given, options);
    const ports = inputOptions(['before', 'after'], sides, given.spellings, path);
    expect(await csvOf(diff({ ...options, ...given.resources, ...ports }))).toEqual(
      naiveDiff(sides, options).changes.map(({ type, before, after, columns = [] }) => {
        const unchanged = Object.entries(before ?? {}).filter(([name]) => !columns.includes(name));
        return withoutEmpties({ _change: type, ...Object.fromEntries(unchanged), ...after });
      }),
    );
  });
});

test('diff without a key takes the whole row as the key, and pairs duplicates', () => {
  const path = folder();
  const brief = (changes) => changes.map(({ type, before, after }) => JSON.stringify([type, before, after])).sort();
  return forAll(fc.record({ ...inputs, shortcuts: fc.boolean() }), 100, async (given) => {
    const { spellings, resources, shortcuts } = given;
    const key = ['n', 's', 'c'].map((name) => ({ name }));
    const options = { ignore: ['a', 'b'], shortcuts };
    const sides = sidesOf(given, { key });
    const op = diff({ ...options, ...resources, ...inputOptions(['before', 'after'], sides, spellings, path) });
    const expected = naiveDiff(sides, { ...options, key, duplicates: 'pair' });
    expect(brief(await op.toArray())).toEqual(brief(expected.changes));
    expect(op.stats).toEqual(expected.stats);
  });
});

test('diff under a false promise of order fails, and under a true one does not', () => {
  const path = folder();
  const swap = fc.tuple(fc.nat(), fc.constantFrom([0], [1], [0, 1]));
  return forAll(fc.record({ ...inputs, key: anyKey, swap }), 100, async (given) => {
    const options = { key: given.key, sorted: true, duplicates: 'pair' };
    const sides = sidesOf(given, options);
    const { compare } = keyOrder(given.key, sides);
    for (const { rows } of given.swap[1].map((side) => sides[side])) {
      const at = given.swap[0] % rows.length;
      rows.splice(at, 2, ...rows.slice(at, at + 2).reverse());
    }
    const isBroken = sides.some(({ rows }) => rows.some((row, at) => at > 0 && compare(rows[at - 1], row) > 0));
    const ports = inputOptions(['before', 'after'], sides, given.spellings, path);
    const result = await outcome(() => diff({ ...options, ...given.resources, ...ports }).toArray(), 'NOT_SORTED');
    expect(result === 'NOT_SORTED').toBe(isBroken);
  });
});

const ordering = fc.record({ key: anyKey, duplicates: fc.constantFrom(undefined, 'first', 'last', 'error') });

test.each([
  ['sort', sort, false],
  ['checkSorted', checkSorted, true],
])('%s agrees with a stable sort in memory, as objects and as CSV', (_name, operator, sorted) => {
  const path = folder();
  return forAll(fc.record({ ...inputs, options: ordering, asCsv: fc.boolean() }), 80, async (given) => {
    const { options, spellings, resources, asCsv } = given;
    const sides = sidesOf({ rows: given.rows.slice(1), spellings }, { ...options, sorted });
    const op = operator({ ...options, ...resources, ...inputOptions(['input'], sides, spellings, path) });
    expect(await outcome(() => (asCsv ? csvOf(op) : op.toArray()))).toEqual(
      await outcome(() => naiveSort(sides, options).map((row) => (asCsv ? withoutEmpties(row) : row))),
    );
  });
});

test('mergeSorted agrees with a stable sort of its inputs, one after the other', () => {
  const path = folder();
  return forAll(fc.record({ ...inputs, options: ordering }), 80, async (given) => {
    const { options, spellings, resources } = given;
    const sides = sidesOf(given, { ...options, sorted: true });
    const { input1, input2, format } = inputOptions(['input1', 'input2'], sides, spellings, path);
    const op = mergeSorted({ ...options, ...resources, format, inputs: [input1, input2] });
    expect(await outcome(() => op.toArray())).toEqual(await outcome(() => naiveSort(sides, options)));
  });
});
