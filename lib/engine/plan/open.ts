import { failAt, type Place } from '../../errors.js';
import type { Census } from '../../formats/census.js';
import { type Input, isText, type Source } from '../../formats/input.js';
import { sampleRows } from '../../formats/sample.js';
import type { Scope } from '../../scope.js';
import type { Conventions } from '../../values/conventions.js';
import type { Fields } from '../../values/fields.js';
import { createNaming, type Naming } from '../../values/names.js';
import type { Settings } from '../options/settings.js';
import { keySampleTest, nameOn } from './key-plan.js';
import { surveyConventions } from './survey.js';
import { keyCensus } from './whole-row.js';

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
  /** Its keys may mix text and typed values. As with untyped text, all are then read as the first kind seen. */
  mixesKinds?: boolean;
}

/** Opens the sources, by the names of their ports. */
export async function openInputs(
  sources: ReadonlyMap<string, Source>,
  settings: Settings,
  scope: Scope,
): Promise<Opened[]> {
  const places = [...sources].map(([side, { file }]): Place => ({ side, file }));
  const at = (index: number) => failAt(places[index]);
  const keyNames = (index: number) => settings.key?.map((part) => part.path?.[0] ?? nameOn(part, index)) ?? [];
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

/** How the column names of these inputs match. */
export function namingOf(opened: readonly Opened[]): Naming {
  const isStored = opened.some(({ input }) => input.stored);
  return createNaming(
    isStored,
    opened.map(({ names }) => names),
  );
}
