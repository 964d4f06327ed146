import { badOption, quote, RowdiffError } from '../errors.js';
import { CHANGE_TYPES, type Change, type ChangeType, isChange } from './change.js';
import { type Fields, getField, isObject, setField } from './fields.js';
import { toText } from './json.js';
import { type Note, revive } from './notes.js';
import type { Codes, Coding } from './presets.js';

/** A flagged row without its code. It is before's row if it was removed, and after's otherwise. */
export interface FlatChange {
  type: ChangeType;
  row: Fields;
}

/** Tells what a row of a change file or stream stands for: a Change event, or a row flagged under one coding. */
export class ChangeReader {
  readonly column: string;
  readonly codes: Codes;
  readonly codeFirst: boolean;
  readonly #types = new Map<string, ChangeType>();

  constructor({ column, codes, codeFirst }: Coding) {
    this.column = column;
    this.codes = codes;
    this.codeFirst = codeFirst;
    for (const type of CHANGE_TYPES) {
      const code = String(codes[type]);
      const other = this.#types.get(code);
      if (other) {
        throw badOption(`${other} and ${type} have the same code, ${quote(code)}. Give each its own in "codes".`);
      }
      this.#types.set(code, type);
    }
  }

  /** Throws on a row that is neither. `row` is left as it is. */
  read(row: Fields): Change | FlatChange {
    if (this.isEvent(row)) return reviveEvent(row);
    const { [this.column]: _, ...rest } = row;
    return { type: this.typeOf(getField(row, this.column)), row: rest };
  }

  isEvent(row: Fields): row is Change {
    return !Object.hasOwn(row, this.column) && isChange(row);
  }

  /** Codes match by their text, as a text file has no numbers. */
  typeOf(code: unknown): ChangeType {
    if (code === undefined) throw this.notAChange();
    const text = code === null ? '' : toText(code);
    const type = this.#types.get(text);
    if (type) return type;
    throw new RowdiffError(
      'BAD_ROW',
      `${quote(text)} in the column ${quote(this.column)} is none of the codes ${[...this.#types.keys()].map(quote).join(', ')}. ` +
        'Give the "preset" or "codes" that the changes were written with.',
    );
  }

  notAChange(): RowdiffError {
    return new RowdiffError(
      'BAD_ROW',
      `expected a change event, or a row with the column ${quote(this.column)}. ` +
        'Give the "preset" or "column" that the changes were written with.',
    );
  }
}

/** An event from a JSON file, with the values that its `types` describe. Any other event comes back as it is. */
export function reviveEvent(event: Change): Change {
  const { types } = event as { types?: Note[] };
  if (types === undefined) return event;
  if (!Array.isArray(types) || !types.every(Array.isArray)) {
    throw new RowdiffError('BAD_ROW', '"types" is not a list of type notes. Restore the file.');
  }
  const { types: _, ...copy } = event as Fields;
  for (const [, ...path] of types) copyAlong(copy, path.slice(0, -1));
  return revive(copy, types) as Change;
}

/** Replaces each container on the path with a copy, so that what lies at its end can be changed. */
function copyAlong(root: Fields, path: readonly string[]): void {
  let holder = root;
  for (const name of path) {
    const value = getField(holder, name);
    if (!isObject(value)) return;
    const copy = Array.isArray(value) ? [...value] : { ...value };
    setField(holder, name, copy);
    holder = copy as Fields;
  }
}
