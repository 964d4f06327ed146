// Without a key, the whole row is the key.
import { badOption } from '../../errors.js';
import { type Census, takeCensus } from '../../formats/census.js';
import type { Input } from '../../formats/input.js';
import type { LateColumns } from '../../keys/late-columns.js';
import type { KeyPart } from '../../keys/spec.js';
import { type Comparison, ignoreOneSided, isCompared, pairColumns } from '../../merge/columns.js';
import type { Scope } from '../../scope.js';
import { isChange } from '../../values/change.js';
import { identity } from '../../values/names.js';
import type { Settings } from '../options/settings.js';
import type { Opened } from './open.js';

/**
 * The key of a whole row rests on which columns are shared, and on the kinds in those that meet untyped text.
 * Any row may change either, so where one matters, this looks at them all.
 */
export async function keyCensus(
  { input, sample }: Pick<Opened, 'input' | 'sample'>,
  inputs: readonly Input[],
  settings: Settings,
  scope: Scope,
): Promise<Census | undefined> {
  if (settings.key || !input.typed) return undefined;
  // The rows of events lie further in, where `apply` looks for itself.
  if (input !== inputs[0] && sample.some(isChange)) return undefined;
  const needsNames = settings.sharedColumns && !input.columns;
  const needsKinds = inputs.some(({ typed }) => !typed);
  return needsNames || needsKinds ? takeCensus(input, settings, scope) : undefined;
}

/** Every compared column is a part of the key. */
export function wholeRow(opened: readonly Opened[], settings: Settings, comparison: Comparison): KeyPart[] {
  const [left, right = left] = opened.map(({ names }) => names);
  const trial = { ...comparison, ignore: new Set(comparison.ignore) };
  if (settings.sharedColumns) ignoreOneSided(trial, left, right);
  const pairs = pairColumns(comparison, right, left).filter(({ name }) => isCompared(trial, name));
  const listed = new Set(pairs.map(({ name }) => identity(comparison.naming, name)));
  const late = settings.compare?.filter((name) => !listed.has(identity(comparison.naming, name))) ?? [];
  const names = [...pairs.map(({ name }) => name), ...(settings.sharedColumns ? [] : late)];
  if (names.length === 0 && left.length + right.length > 0) {
    throw badOption('no column is left to compare, and there is no key. Name a "key" (--key).');
  }
  return names.map((name) => ({
    names: [name, name],
    path: [name],
    descending: false,
    nullsLast: false,
    ignoreCase: false,
  }));
}

/** How the columns that no sample showed enter the key. */
export function lateColumns(
  { naming, compare, ignore, rules, defaultRule }: Comparison,
  side: 'left' | 'right',
): LateColumns {
  const readings = new Map([...rules].map(([column, rule]) => [column, rule[side]]));
  return { naming, compare, ignore, readings, defaultReading: defaultRule[side] };
}
