import { isDeepStrictEqual } from 'node:util';
import { type Comparison, ignoreOneSided } from '../../merge/columns.js';
import { readsAlike } from '../../merge/comparer.js';
import type { SidePlan } from '../../merge/side.js';
import type { Settings } from '../options/settings.js';
import { planKeys } from './key-plan.js';
import { namingOf, type Opened } from './open.js';
import { checkNamedColumns, planRules } from './rule-plan.js';

/** All that a thread needs to do a piece of the work. It survives structuredClone. */
export interface Plan {
  sides: SidePlan[];
  comparison: Comparison;
  /** Whether identical pairs may be dropped before the merge. */
  sieve: boolean;
  /** For hashing. No result depends on it. */
  seed: number;
}

export function makePlan(opened: readonly Opened[], settings: Settings): Plan {
  const naming = namingOf(opened);
  const names = opened.map((side) => side.names);
  const allKnown = opened.every(({ input }) => input.columns);
  const comparison = planRules(opened, settings, naming);
  const keys = planKeys(opened, settings, comparison);
  if (allKnown) checkNamedColumns(settings, naming, names);
  if (allKnown && settings.sharedColumns) ignoreOneSided(comparison, names[0], names[1]);
  const sides = opened.map(({ input: { layout, typed, columns }, place }, index) => ({
    place,
    layout,
    typed,
    columns,
    key: keys[index],
  }));
  comparison.sameLayout = settings.shortcuts && bytesDecide(sides, comparison);
  const sieve = settings.shortcuts && settings.dropsIdentical === true && settings.equalNull;
  return { sides, comparison, sieve, seed: (Math.random() * 2 ** 30) | 0 };
}

/** The one place that decides whether two rows with the same bytes have the same key and are identical. */
function bytesDecide([left, right]: SidePlan[], { rules, defaultRule }: Comparison): boolean {
  return (
    right !== undefined &&
    isDeepStrictEqual([left.layout, left.key.fields], [right.layout, right.key.fields]) &&
    [defaultRule, ...rules.values()].every(readsAlike)
  );
}
