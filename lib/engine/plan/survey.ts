import type { Input } from '../../formats/input.js';
import { sampleRows } from '../../formats/sample.js';
import { type Conventions, Evidence } from '../../values/conventions.js';
import { hasSpellings } from '../../values/reading.js';
import type { Settings } from '../options/settings.js';
import type { Opened } from './open.js';

/** The sample goes past these only while it leaves a question open. */
const LEAST_ROWS = 1000;

/**
 * Looks in the first rows of an input for how it writes numbers and dates, in the columns that may be read as such.
 * Returns the conventions by column name.
 */
export async function surveyConventions(
  { input, place }: Opened,
  inputs: readonly Input[],
  settings: Settings,
): Promise<Map<string, Conventions>> {
  const typed = typedColumns(inputs, settings);
  const takesOthersTypes = !input.typed && inputs.some((other) => other.typed);
  if (typed.size === 0 && !takesOthersTypes) return new Map();
  // Rows of a sorted stream are expected out as they come in.
  const isLive = settings.sorted && place.file === undefined;
  const columns = new Map<string, Evidence>();
  const unseen = new Set(input.columns?.filter((name) => !isLive && typed.has(name.toLowerCase())));
  let rows = 0;
  await sampleRows(input, (row) => {
    for (const name in row) {
      if (row[name] === null || !(takesOthersTypes || typed.has(name.toLowerCase()))) continue;
      if (!columns.has(name)) columns.set(name, new Evidence());
      columns.get(name)?.see(row[name]);
      unseen.delete(name);
    }
    if (++rows < LEAST_ROWS && !isLive) return false;
    return unseen.size === 0 && ![...columns.values()].some(({ isInDoubt }) => isInDoubt);
  });
  return new Map([...columns].map(([name, { conventions }]) => [name, conventions]));
}

/** The columns that are given a type with spellings, in lower case. */
function typedColumns(inputs: readonly Input[], { types, tolerances, key = [] }: Settings): Set<string> {
  const given = [...inputs.flatMap((input) => [...(input.types ?? [])]), ...types];
  const names = new Set(
    [...given.filter(([, type]) => hasSpellings(type)), ...tolerances].map(([name]) => name.toLowerCase()),
  );
  for (const part of key) {
    const both = part.names.map((name) => name.toLowerCase());
    if (hasSpellings(part.type) || both.some((name) => names.has(name))) for (const name of both) names.add(name);
  }
  return names;
}
