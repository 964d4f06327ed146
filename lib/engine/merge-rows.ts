import { type Fields, setField } from '../values/fields.js';
import { claimName, identity } from '../values/names.js';
import type { Mapping, OutputColumn } from './emit.js';
import type { Engine } from './engine.js';

/**
 * A ready transform: the columns of both rows, a shared key once, and b's other clashing names with `1`, `2`, ...
 * To call it from a transform of your own, pass on that one's third argument.
 */
export function mergeRows<A extends object, B extends object>(
  a: A,
  b: B,
  sharedKey: readonly string[] = [],
): A & Omit<B, keyof A> & Fields {
  const names = [Object.keys(a), Object.keys(b)];
  const row = {};
  for (const { name, side, index } of mergedColumns(names[0], names[1], sharedKey, names)) {
    setField(row, name, ((side === 0 ? a : b) as Fields)[names[side][index]]);
  }
  return row as A & Omit<B, keyof A> & Fields;
}

/** `mergeRows` for rows that may stay bytes. A name clashes even in a row of a that happens to lack it. */
export function mergeMapping(engine: Engine): Mapping {
  const sharedKey = sharedKeyOf(engine);
  return (a, b) => mergedColumns(a, b, sharedKey, engine.firstColumns);
}

/** B's names for the key's columns that have the same name in a. */
export function sharedKeyOf({ plan }: Engine): string[] {
  const { naming, keyColumns } = plan.comparison;
  return keyColumns.filter(([a, b]) => identity(naming, a) === identity(naming, b)).map(([, b]) => b);
}

function mergedColumns(
  a: readonly string[],
  b: readonly string[],
  sharedKey: readonly string[],
  [knownA, knownB]: readonly (readonly string[])[],
): (OutputColumn & { side: number })[] {
  const ofA = new Set([...a, ...knownA]);
  const taken = new Set([...ofA, ...b, ...knownB]);
  return [
    ...a.map((name, index) => ({ name, side: 0, index })),
    ...b.flatMap((name, index) =>
      sharedKey.includes(name) ? [] : [{ name: ofA.has(name) ? claimName(name, taken) : name, side: 1, index }],
    ),
  ];
}
