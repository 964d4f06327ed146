import { type Place, quote, RowdiffError } from '../errors.js';

/** Decides which column names mean the same column. Plain data, so that a plan can hold it. */
export interface Naming {
  ignoreCase: boolean;
  /** Lower-case names that one input spells in two ways. They match exactly. */
  ambiguous: Set<string>;
}

export function createNaming(ignoreCase: boolean, inputs: (readonly string[])[]): Naming {
  const ambiguous = new Set<string>();
  for (const names of inputs) {
    const seen = new Set<string>();
    for (const name of names) (seen.has(name.toLowerCase()) ? ambiguous : seen).add(name.toLowerCase());
  }
  return { ignoreCase, ambiguous };
}

/** Two names mean the same column when their identities are equal. */
export function identity({ ignoreCase, ambiguous }: Naming, name: string): string {
  if (!ignoreCase) return name;
  const lower = name.toLowerCase();
  return ambiguous.has(lower) ? name : lower;
}

/** Returns a search for where a name stands in `names`, or -1. An exact match wins. */
export function nameFinder(naming: Naming, names: readonly string[]): (name: string) => number {
  const exact = new Map(names.map((name, index) => [name, index]));
  const alike = new Map(names.map((name, index) => [identity(naming, name), index]));
  return (name) => exact.get(name) ?? alike.get(identity(naming, name)) ?? -1;
}

/** The first name that comes a second time. */
export function repeatedName(names: readonly string[]): string | undefined {
  const seen = new Set<string>();
  return names.find((name) => seen.size === seen.add(name).size);
}

/** `name`, or else the first of name1, name2, ... that is free. The result is then taken, as `fold` gives it. */
export function claimName(name: string, taken: Set<string>, fold = (free: string) => free): string {
  let free = name;
  for (let suffix = 1; taken.has(fold(free)); suffix++) free = `${name}${suffix}`;
  taken.add(fold(free));
  return free;
}

export function unknownColumn(option: string, name: string, known: readonly string[], place?: Place): RowdiffError {
  const nearest = nearestName(name, known);
  const listed = known.slice(0, 12).map(quote).join(', ') + (known.length > 12 ? ', ...' : '');
  const cure = nearest === undefined ? `Use one of: ${listed}.` : `Did you mean ${quote(nearest)}?`;
  return new RowdiffError(
    'UNKNOWN_COLUMN',
    `there is no column ${quote(name)}, which "${option}" names. ${cure}`,
    place,
  );
}

function nearestName(name: string, known: readonly string[]): string | undefined {
  let nearest: string | undefined;
  let least = Math.max(2, name.length / 2) + 1;
  for (const candidate of known) {
    if (Math.abs(candidate.length - name.length) >= least) continue;
    const distance = editDistance(name.toLowerCase(), candidate.toLowerCase());
    if (distance < least) [nearest, least] = [candidate, distance];
  }
  return nearest;
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 0; row < a.length; row++) {
    const current = [row + 1];
    for (let column = 0; column < b.length; column++) {
      current.push(Math.min(above[column + 1] + 1, current[column] + 1, above[column] + Number(a[row] !== b[column])));
    }
    above = current;
  }
  return above[b.length];
}
