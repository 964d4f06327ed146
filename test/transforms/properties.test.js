import { pipeline } from 'node:stream/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { apply, diff, flag, intersect, partition, readRows, writeRows } from '../../index.ts';
import { folder } from '../support/files.js';
import { keyOrder, naiveDiff } from '../support/oracle.js';
import { forAll } from '../support/property.js';
import {
  anyKey,
  anyResources,
  DELIMITERS,
  inputOptions,
  relatedRows,
  sideOf,
  spellingPair,
} from '../support/tables.js';

const anyComparison = fc.record(
  {
    ignore: fc.subarray(['a', 'b']),
    compare: fc.subarray(['a', 'b']),
    sharedColumns: fc.boolean(),
    type: fc.constantFrom({ a: 'number' }, { a: 'text' }, { b: 'boolean' }),
    tolerance: fc.constant({ a: 1 }),
  },
  { requiredKeys: [] },
);

/** Two sides, how each reaches an operator, and options under which it must work. */
const anyCase = fc
  .record({ rows: relatedRows, spellings: spellingPair, key: anyKey, resources: anyResources, sorted: fc.boolean() })
  .map(({ rows, spellings, key, resources, sorted }) => {
    const given = rows.map((side, index) => sideOf(side, spellings[index]));
    const { compare } = keyOrder(key, given);
    const sides = given.map((side) => (sorted ? { ...side, rows: side.rows.toSorted(compare) } : side));
    return { sides, spellings, options: { key, sorted, ...resources } };
  })
  // A key without a value in some side has no type to go by.
  .filter(({ sides, options }) =>
    sides.every(({ rows }) => rows.some((row) => options.key.every(({ name }) => row[name]))),
  );

const withoutNulls = (row) => Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null));

test('flag gives the rows of a naive diff', async () => {
  const path = folder();
  await forAll(fc.tuple(anyCase, fc.constantFrom('first', 'last', 'pair')), 100, async ([each, duplicates]) => {
    const options = { ...each.options, duplicates, include: ['added', 'removed', 'changed', 'identical'] };
    const rows = await flag({
      ...options,
      ...inputOptions(['before', 'after'], each.sides, each.spellings, path),
    }).toArray();
    const { changes } = naiveDiff(each.sides, options);
    expect(rows.map(withoutNulls)).toEqual(
      changes.map(({ type, before, after }) => withoutNulls({ _change: type, ...(after ?? before) })),
    );
  });
});

test('intersect gives the rows of nested loops, whichever outputs are asked for', async () => {
  const path = folder();
  const anyOutputs = fc.shuffledSubarray(['both', 'onlyA', 'onlyB'], { minLength: 1 });
  await forAll(fc.tuple(anyCase, anyOutputs, fc.boolean()), 150, async ([each, outputs, equalNull]) => {
    const { compare, hasNull } = keyOrder(each.options.key, each.sides);
    const [as, bs] = each.sides.map(({ rows }) => rows.toSorted(compare));
    const matches = (a, b) => compare(a, b) === 0 && (equalNull || !hasNull(a));
    const expected = {
      both: as.flatMap((a) => bs.filter((b) => matches(a, b)).map((b) => ({ a, b }))),
      onlyA: as.filter((a) => !bs.some((b) => matches(a, b))),
      onlyB: bs.filter((b) => !as.some((a) => matches(a, b))),
    };
    const inputs = inputOptions(['a', 'b'], each.sides, each.spellings, path);
    const op = intersect({ ...each.options, ...inputs, outputs, equalNull, transform: (a, b) => ({ a, b }) });
    expect(await Promise.all(outputs.map((name) => op[name].toArray()))).toEqual(outputs.map((name) => expected[name]));
    expect(op.stats).toEqual({
      both: expected.both.length,
      onlyA: expected.onlyA.length,
      onlyB: expected.onlyB.length,
    });
  });
});

/** Saves rows so that they are typed, or untyped, as a side under this spelling is. */
async function savedLike({ format }, rows, path) {
  const file = path(DELIMITERS[format] ? 'result.csv' : 'result.ndjson');
  await pipeline(rows, writeRows(file));
  return readRows(file);
}

const anyMatching = fc.constantFrom(
  { duplicates: 'first' },
  { duplicates: 'last' },
  { duplicates: 'pair' },
  { key: undefined, tolerance: undefined, compare: undefined, sorted: false },
);

test('before with its changes applied equals after, through each format, and events can be reversed', async () => {
  const path = folder();
  const anyFormat = fc.constantFrom('ndjson', 'json', 'csv', 'tsv');
  await forAll(
    fc.tuple(anyCase, anyComparison, anyMatching, anyFormat),
    100,
    async ([each, comparison, matching, format]) => {
      const { sides, spellings } = each;
      const options = { ...each.options, ...comparison, ...matching };
      const input = (port, side) => inputOptions([port], [sides[side]], [spellings[side]], path);
      // Text cannot tell 1 from "1", so between typed sides only events hold every change.
      const isFlat = format in DELIMITERS;
      fc.pre(!isFlat || (options.duplicates !== 'pair' && !sides.every(({ typed }) => typed)));
      // Against text, "" and null are one key. Applied to the typed side alone, they are two.
      const hasBoth = ['', null].every((key) => sides.some(({ rows }) => rows.some(({ s }) => s === key)));
      fc.pre(sides[0].typed === sides[1].typed || !options.key?.some(({ name }) => name === 's') || !hasBoth);
      // Without a key, text that may equal two typed values is refused.
      const isMixed = ({ rows }, name) => new Set(rows.map((row) => typeof (row[name] ?? ''))).size > 1;
      const mixes = sides.some((side) => ['a', 'b'].some((name) => isMixed(side, name)));
      const refusable = !options.key && sides[0].typed !== sides[1].typed && mixes;
      const unlessRefused = (error) => {
        fc.pre(!refusable || error.code !== 'AMBIGUOUS_VALUE');
        throw error;
      };
      const file = path(`changes.${format}`);
      await pipeline(
        diff({ ...options, ...inputOptions(['before', 'after'], sides, spellings, path) }),
        writeRows(file),
      ).catch(unlessRefused);

      for (const from of isFlat ? [0] : [0, 1]) {
        // Sides of two kinds are in the order of the typed one, which an untyped one alone does not show.
        const sorted = options.sorted && sides[0].typed === sides[1].typed;
        const rows = apply({
          ...options,
          sorted,
          ...input('before', from),
          changes: readRows(file),
          reverse: from === 1,
        });
        const before = await savedLike(spellings[from], rows, path).catch(unlessRefused);
        const left = diff({ ...options, sorted, before, ...input('after', 1 - from) });
        expect(await left.toArray().catch(unlessRefused)).toEqual([]);
      }
    },
  );
});

test('the diffs of matching slices add up to the whole diff', async () => {
  const path = folder();
  await forAll(
    fc.tuple(anyCase, fc.integer({ min: 1, max: 4 })),
    60,
    async ([{ sides, spellings, options }, parts]) => {
      const slices = await Promise.all(
        sides.map(async (side, index) => {
          const port = ['before', 'after'][index];
          const { format, [port]: rows } = inputOptions([port], [side], [spellings[index]], path);
          const op = partition({ ...options, parts, format: format[port] });
          const [, ...slices] = await Promise.all([pipeline(rows, op), ...op.parts.map((part) => part.toArray())]);
          return slices;
        }),
      );
      const { compare } = keyOrder(options.key, sides);
      const whole = naiveDiff(sides, { key: options.key, duplicates: 'pair' }).changes;
      const sliced = slices[0].flatMap((_, part) => {
        const halves = sides.map((side, index) => ({ ...side, rows: slices[index][part] }));
        return naiveDiff(halves, { key: typedKey(options.key, sides), duplicates: 'pair' }).changes;
      });
      expect(sliced.toSorted((a, b) => compare(a.key, b.key))).toEqual(whole);
    },
  );
});

/** A slice may hold no value that shows a key's type. */
function typedKey(key, sides) {
  const meetsText = sides[0].typed !== sides[1].typed;
  return key.map((part) => ({ ...part, type: part.type ?? (meetsText && part.name === 'n' ? 'number' : undefined) }));
}
