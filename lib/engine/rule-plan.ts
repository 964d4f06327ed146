import type { Comparison } from '../merge/columns.js';
import type { Rule } from '../values/equal.js';
import { identity, type Naming, unknownColumn } from '../values/names.js';
import type { ValueType } from '../values/reading.js';
import type { Tolerance } from '../values/tolerance.js';
import type { Opened } from './plan.js';
import type { Settings } from './settings.js';

/** Works out how each column is compared. The key's columns are left for `planKeys` to fill in. */
export function planRules(opened: readonly Opened[], settings: Settings, naming: Naming): Comparison {
  const identify = (name: string) => identity(naming, name);
  const byIdentity = <T>(entries: Iterable<[string, T]>) =>
    new Map([...entries].map(([name, value]) => [identify(name), value]));
  const types = byIdentity([...opened.flatMap(({ input }) => [...(input.types ?? [])]), ...settings.types]);
  const tolerances = byIdentity(settings.tolerances);
  const typed = opened.map(({ input }) => input.typed);
  const emptyIsNull = typed.includes(false);

  function ruleFor(givenType?: ValueType, tolerance?: Tolerance): Rule {
    const type = givenType ?? (tolerance && 'number');
    const typedSide = type || !emptyIsNull ? undefined : typed[0] ? 'left' : typed[1] ? 'right' : undefined;
    return { left: { type, emptyIsNull }, right: { type, emptyIsNull }, typedSide, tolerance };
  }

  return {
    naming,
    keyColumns: [],
    compare: settings.compare && new Set(settings.compare.map(identify)),
    ignore: new Set(settings.ignore.map(identify)),
    rules: new Map(
      [...types.keys(), ...tolerances.keys()].map((name) => [name, ruleFor(types.get(name), tolerances.get(name))]),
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
