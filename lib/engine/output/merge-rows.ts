import { type Fields, setField } from '../../values/fields.js';
import { claimName, identity } from '../../values/names.js';
import type { Engine } from '../engine.js';
import type { OutputColumn } from './emit.js';

/** What `mergeRows` cannot see in two rows. */
export interface MergeContext {
  /** B's names for the key's columns that have the same name in a. */
  sharedKey: readonly string[];
  /** Whether names clash across letter case, as those of files and tables do. */
  ignoreCase: boolean;
  /** The columns of each input: a name clashes even in a row of a that happens to lack it. */
  columns: readonly (readonly string[])[];
}

/**
 * A ready transform: the columns of both rows, a shared key once, and b's other clashing names with `1`, `2`, ...
 * To call it from a transform of your own, pass on that one's third argument.
 */
export function mergeRows<A extends object, B extends object>(
  a: A,
  b: B,
  context: MergeContext = { sharedKey: [], ignoreCase: false, columns: [[], []] },
): A & Omit<B, keyof A> & Fields {
  const names = [Object.keys(a), Object.keys(b)];
  const row = {};
  for (const { name, side, index } of mergedColumns(names[0], names[1], context)) {
    setField(row, name, ((side === 0 ? a : b) as Fields)[names[side][index]]);
  }
  return row as A & Omit<B, keyof A> & Fields;
}

export function mergeContext({ plan, firstColumns }: Engine): MergeContext {
  const { naming, keyColumns } = plan.comparison;
  const sharedKey = keyColumns.filter(([a, b]) => identity(naming, a) === identity(naming, b)).map(([, b]) => b);
  return { sharedKey, ignoreCase: naming.ignoreCase, columns: firstColumns };
}

export function mergedColumns(
  a: readonly string[],
  b: readonly string[],
  { sharedKey, ignoreCase, columns }: MergeContext,
): (OutputColumn & { side: number })[] {
  const fold = (name: string) => (ignoreCase ? name.toLowerCase() : name);
  const ofA = new Set([...a, ...columns[0]].map(fold));
  const taken = new Set([...ofA, ...[...b, ...columns[1]].map(fold)]);
  const freeName = (name: string) => (ofA.has(fold(name)) ? claimName(name, taken, fold) : name);
  return [
    ...a.map((name, index) => ({ name, side: 0, index })),
    ...b.flatMap((name, index) => (sharedKey.includes(name) ? [] : [{ name: freeName(name), side: 1, index }])),
  ];
}
