import type { KeyPart } from '../../keys/spec.js';
import { byNames } from '../../merge/by-names.js';
import { type Fields, NameCache, setField } from '../../values/fields.js';
import { claimName, createNaming, nameFinder } from '../../values/names.js';
import type { Settings } from '../options/settings.js';

/** Gives the columns in changes the names that they have in the rows to which the changes are applied. */
export class Renaming {
  /** The key, under the rows' own names. */
  readonly key: KeyPart[] | undefined;
  readonly #given: readonly KeyPart[];
  readonly #own: readonly string[];
  readonly #ignoreCase: boolean;
  readonly #rowNames = [new NameCache(), new NameCache()];
  readonly #renamers = [0, 1].map((side) =>
    byNames((names) => {
      const renamed = this.names(names, side);
      return renamed.some((name, index) => name !== names[index]) ? renamed : undefined;
    }),
  );

  /** The rows, with the columns `own`, stand for this `side` of the diff, but may have the other's key names. */
  constructor(own: readonly string[], side: number, key: KeyPart[] | undefined, ignoreCase: boolean) {
    const find = nameFinder(createNaming(ignoreCase, [own]), own);
    this.#own = own;
    this.#given = key ?? [];
    this.#ignoreCase = ignoreCase;
    this.key = key?.map((part) => {
      const name = own[find(part.names[side])] ?? own[find(part.names[1 - side])] ?? part.names[side];
      return { ...part, names: [name, name] };
    });
  }

  /** The settings, with the rows' own names wherever they name a column of the key. */
  settings(settings: Settings): Settings {
    const own = (name: string) => {
      const part = this.#own.includes(name) ? -1 : this.#given.findIndex(({ names }) => names.includes(name));
      return this.key?.[part]?.names[0] ?? name;
    };
    return {
      ...settings,
      key: this.key,
      compare: settings.compare?.map(own),
      ignore: settings.ignore.map(own),
      types: new Map([...settings.types].map(([name, type]) => [own(name), type])),
    };
  }

  /** New names for the columns of a row that came from this `side` of the diff. */
  names(names: readonly string[], side: number): string[] {
    const findOwn = nameFinder(createNaming(this.#ignoreCase, [this.#own, names]), this.#own);
    const findKey = nameFinder(createNaming(true, [names]), names);
    const keyNames = new Map(this.key?.map((part, index) => [findKey(this.#given[index].names[side]), part.names[0]]));
    keyNames.delete(-1);
    const taken = new Set(keyNames.values());
    return names.map((name, index) => keyNames.get(index) ?? claimName(this.#own[findOwn(name)] ?? name, taken));
  }

  /** The row itself, if no name changes. */
  row(row: Fields, side: number): Fields {
    const names = this.#rowNames[side].of(row);
    const renamed = this.#renamers[side](names, names);
    if (!renamed) return row;
    const copy: Fields = {};
    for (const [index, name] of renamed.entries()) setField(copy, name, row[names[index]]);
    return copy;
  }
}
