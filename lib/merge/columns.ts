import type { Rule } from '../values/equal.js';
import { identity, type Naming, nameFinder } from '../values/names.js';

/** Which columns are compared, and how. Plain data; columns are held by their identities. */
export interface Comparison {
  naming: Naming;
  /** The key's own columns, as each side names them. */
  keyColumns: [string, string][];
  /** Undefined for all. */
  compare?: Set<string>;
  ignore: Set<string>;
  rules: Map<string, Rule>;
  defaultRule: Rule;
  /** Whether rows with the same bytes are identical. */
  sameLayout: boolean;
}

/** One column, and where each side has it: an index into its names, or -1. */
export interface ColumnPair {
  /** The right side's name for it, if it has one. */
  name: string;
  left: number;
  right: number;
  isKey: boolean;
}

/** Matches the columns of two sides: those of the right in their order, then those that only the left has. */
export function pairColumns(
  { naming, keyColumns }: Comparison,
  left: readonly string[],
  right: readonly string[],
): ColumnPair[] {
  const findLeft = nameFinder(naming, left);
  const findRight = nameFinder(naming, right);
  const leftKeys = new Set(keyColumns.map(([name]) => findLeft(name)));
  const rightKeys = new Map(keyColumns.map((names) => [findRight(names[1]), findLeft(names[0])]));
  const rightNames = new Set(right);
  const paired = new Set<number>();
  const pairs = right.map((name, index): ColumnPair => {
    let match = rightKeys.get(index);
    if (match === undefined) {
      match = findLeft(name);
      const isSpokenFor =
        leftKeys.has(match) || paired.has(match) || (left[match] !== name && rightNames.has(left[match]));
      if (isSpokenFor) match = -1;
    }
    paired.add(match);
    return { name, left: match, right: index, isKey: rightKeys.has(index) };
  });
  for (const [index, name] of left.entries()) {
    if (!paired.has(index)) pairs.push({ name, left: index, right: -1, isKey: leftKeys.has(index) });
  }
  return pairs;
}

export function isCompared({ naming, compare, ignore }: Comparison, name: string): boolean {
  const column = identity(naming, name);
  return !ignore.has(column) && (compare?.has(column) ?? true);
}

export function ruleOf({ naming, rules, defaultRule }: Comparison, name: string): Rule {
  return rules.get(identity(naming, name)) ?? defaultRule;
}

/** The compared columns that only the left has, and those that only the right has. A side with no columns had no rows. */
export function oneSidedColumns(
  comparison: Comparison,
  left: readonly string[],
  right: readonly string[],
): [string[], string[]] {
  if (left.length === 0 || right.length === 0) return [[], []];
  const pairs = pairColumns(comparison, left, right).filter(({ name }) => isCompared(comparison, name));
  const missingOn = (side: 'left' | 'right') => pairs.filter((pair) => pair[side] < 0).map(({ name }) => name);
  return [missingOn('right'), missingOn('left')];
}

export function ignoreOneSided(comparison: Comparison, left: readonly string[], right: readonly string[]): void {
  for (const name of oneSidedColumns(comparison, left, right).flat())
    comparison.ignore.add(identity(comparison.naming, name));
}
