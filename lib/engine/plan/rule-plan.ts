import type { Comparison } from '../../merge/columns.js';
import type { Conventions } from '../../values/conventions.js';
import type { Rule } from '../../values/equal.js';
import { identity, type Naming, unknownColumn } from '../../values/names.js';
import type { Reading } from '../../values/reading.js';
import type { Settings } from '../options/settings.js';
import type { Opened } from './open.js';

/** Works out how each column is compared. The key's columns are left for `planKeys` to fill in. */
export function planRules(opened: readonly Opened[], settings: Settings, naming: Naming): Comparison {
  const identify = (name: string) => identity(naming, name);
  const byIdentity = <T>(entries: Iterable<[string, T]>) =>
    new Map([...entries].map(([name, value]) => [identify(name), value]));
  const types = byIdentity([...opened.flatMap(({ input }) => [...(input.types ?? [])]), ...settings.types]);
  const tolerances = byIdentity(settings.tolerances);
  const typed = opened.map(({ input }) => input.typed);
  const emptyIsNull = typed.includes(false);

  const spellings = settings.spellings(opened.map(({ place }) => place.side ?? ''));
  const shown = opened.map(({ conventions }) => byIdentity(conventions ?? []));
  const keyNames = settings.key?.map(({ names }) => names.map(identify)) ?? [];

  /** Inputs after the first share one reading, so a convention holds for them only if none shows another. */
  function conventionOf<Name extends keyof Conventions>(name: Name, sides: number[], column: string) {
    const ways = new Set(sides.map((side) => spellings[side][name] ?? shown[side].get(column)?.[name]));
    ways.delete(undefined);
    return ways.size > 1 ? 'mixed' : [...ways][0];
  }

  function ruleFor(column = ''): Rule {
    const names = keyNames.find((pair) => pair.includes(column)) ?? [column, column];
    const tolerance = tolerances.get(names[0]) ?? tolerances.get(names[1]);
    const type = types.get(names[0]) ?? types.get(names[1]) ?? (tolerance && 'number');
    const typedSide = type || !emptyIsNull ? undefined : typed[0] ? 'left' : typed[1] ? 'right' : undefined;
    const readingOf = (sides: number[], name: string): Reading => ({
      ...spellings[sides[0]],
      decimal: conventionOf('decimal', sides, name),
      dateOrder: conventionOf('dateOrder', sides, name),
      type,
      emptyIsNull,
    });
    const left = readingOf([0], names[0]);
    const right = opened.length > 1 ? readingOf([...opened.keys()].slice(1), names[1]) : left;
    return { left, right, typedSide, tolerance };
  }

  return {
    naming,
    keyColumns: [],
    compare: settings.compare && new Set(settings.compare.map(identify)),
    ignore: new Set(settings.ignore.map(identify)),
    rules: new Map(
      [types, tolerances, ...shown].flatMap((columns) => [...columns.keys()]).map((name) => [name, ruleFor(name)]),
    ),
    defaultRule: ruleFor(),
    sameLayout: false,
  };
}

/** Throws if an option names a column that no input has. Inputs without any column had no rows to tell by. */
export function checkNamedColumns(settings: Settings, naming: Naming, inputs: readonly (readonly string[])[]): void {
  const names = [...new Set(inputs.flat())];
  const known = new Set(names.map((name) => identity(naming, name)));
  const named = {
    compare: settings.compare ?? [],
    ignore: settings.ignore,
    type: settings.types.keys(),
    tolerance: settings.tolerances.keys(),
  };
  // A type may also be given for a key that lies inside a column.
  for (const { names } of settings.key ?? []) known.add(identity(naming, names[0]));
  for (const [option, columns] of Object.entries(named)) {
    for (const name of columns) {
      if (names.length > 0 && !known.has(identity(naming, name))) throw unknownColumn(option, name, names);
    }
  }
}
