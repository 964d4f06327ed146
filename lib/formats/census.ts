import { MAX_COLUMNS, tooManyColumns } from '../limits.js';
import type { Scope } from '../scope.js';
import type { Fields } from '../values/fields.js';
import { Mixture } from '../values/mixture.js';
import { holdInput, type Storage } from './held-input.js';
import type { Input } from './input.js';

/** What each column holds, by name, in the order in which the columns come up. */
export type Census = Map<string, Mixture>;

/** How many distinct strings are remembered, over all columns. */
const MOST_STRINGS = 100_000;

function countRow(census: Census, row: Fields): void {
  for (const name of Object.keys(row)) {
    if (!census.has(name)) census.set(name, new Mixture());
    census.get(name)?.see(row[name], MOST_STRINGS / census.size);
  }
  if (census.size > MAX_COLUMNS) throw tooManyColumns();
}

/** Looks at every row of an input, which then gives them again. */
export async function takeCensus(input: Input, storage: Storage, scope: Scope): Promise<Census> {
  const census: Census = new Map();
  await holdInput(input, storage, scope, (row) => countRow(census, row));
  return census;
}
