import { isDeepStrictEqual } from 'node:util';
import { locate, type Place } from '../errors.js';
import type { Census } from '../formats/census.js';
import { type Input, isText, type Source } from '../formats/input.js';
import { sampleRows } from '../formats/sample.js';
import { type Comparison, ignoreOneSided } from '../merge/columns.js';
import { readsAlike } from '../merge/comparer.js';
import type { SidePlan } from '../merge/side.js';
import type { Scope } from '../scope.js';
import type { Conventions } from '../values/conventions.js';
import type { Fields } from '../values/fields.js';
import { createNaming } from '../values/names.js';
import { keySampleTest, planKeys } from './key-plan.js';
import { checkNamedColumns, planRules } from './rule-plan.js';
import type { Settings } from './settings.js';
import { surveyConventions } from './survey.js';
import { keyCensus } from './whole-row.js';

/** All that a thread needs to do a piece of the work. It survives structuredClone. */
export interface Plan {
  sides: SidePlan[];
  comparison: Comparison;
  /** Whether identical pairs may be dropped before the merge. */
  sieve: boolean;
  /** For hashing. No result depends on it. */
  seed: number;
}

/** An input that is open and has been looked at. */
export interface Opened {
  input: Input;
  place: Place;
  /** The first rows of a typed input. */
  sample: Fields[];
  /** Its columns, or else those of the sample. */
  names: readonly string[];
  /** What its columns hold, where the key of a whole row needs that. */
  census?: Census;
  /** How its first rows write numbers and dates, by column name. */
  conventions?: ReadonlyMap<string, Conventions>;
}

/** Opens the sources, by the names of their ports. */
export async function openInputs(
  sources: ReadonlyMap<string, Source>,
  settings: Settings,
  scope: Scope,
): Promise<Opened[]> {
  const places = [...sources].map(([side, { file }]): Place => ({ side, file }));
  const at = (index: number) => (error: unknown) => Promise.reject(locate(error, places[index]));
  const keyNames = (index: number) =>
    settings.key?.map(({ names, path }) => path?.[0] ?? names[Math.min(index, 1)]) ?? [];
  const inputs = await Promise.all(
    [...sources.values()].map((source, index) => source.open({ scope, keyNames: keyNames(index) }).catch(at(index))),
  );
  const allTyped = inputs.every(({ typed }) => typed);
  const all = await Promise.all(
    inputs.map(async (input, index) => {
      const sample = input.typed
        ? await sampleRows(input, keySampleTest(settings, index, allTyped)).catch(at(index))
        : [];
      const census = await keyCensus({ input, sample }, inputs, settings, scope).catch(at(index));
      const names = input.columns ?? [...(census?.keys() ?? new Set(sample.flatMap(Object.keys)))];
      const place: Place = { ...places[index], unit: isText(input) ? 'line' : input.unit };
      const opened = { input, place, sample, names, census };
      return { ...opened, conventions: await surveyConventions(opened, inputs, settings).catch(at(index)) };
    }),
  );
  await settings.watcher?.open(all, settings);
  return all;
}

export function makePlan(opened: readonly Opened[], settings: Settings): Plan {
  const naming = createNaming(
    opened.some(({ input }) => input.stored),
    opened.map(({ names }) => names),
  );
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
