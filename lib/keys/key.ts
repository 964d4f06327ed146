import type { Page } from '../batch/page.js';
import { quote, RowdiffError } from '../errors.js';
import { type Fields, getPath, setField } from '../values/fields.js';
import { toText } from '../values/json.js';
import { type Kind, kindOf } from '../values/kind.js';
import { type Mixed, readMixed } from '../values/mixture.js';
import { identity } from '../values/names.js';
import { checkNesting } from '../values/nesting.js';
import { keepsDigits, keepsText, type Reading, readValue } from '../values/reading.js';
import { encodeDigits, encodeString, encodeText, encodeValue, invert } from './encode.js';
import { type LateColumns, lateNames, lateValues } from './late-columns.js';

/** One part of a key, fitted to one input. */
export interface KeyField {
  /** Its name in a Change's key. */
  name: string;
  /** The column, then any steps into it. */
  path: readonly string[];
  reading: Reading;
  /** Where no type is given or implied, the kind that every value must have. */
  kind?: Kind;
  /** Set where a column of several kinds meets untyped text. */
  mixed?: Mixed;
  descending: boolean;
  nullsLast: boolean;
}

/** How one input's rows get their keys. Plain data. */
export interface KeyPlan {
  fields: KeyField[];
  /** Set when the whole row is the key and columns may yet appear: all but these make a last part. */
  restExcept?: Set<string>;
  /** Set with `restExcept`. */
  late?: LateColumns;
  /** Set when null does not equal null: a byte, other than 0 and unique to the input, that ends keys with a null. */
  nullMark?: number;
}

const NULL_FIRST = 0x00;
const NULL_LAST = 0xff;

/** Appends the parts of one key to a page, in order, and then `finish` ends it. */
export class KeyWriter {
  readonly plan: KeyPlan;
  readonly #takesText: boolean[];
  readonly #takesDigits: boolean[];
  #hasNull = false;

  constructor(plan: KeyPlan) {
    this.plan = plan;
    this.#takesText = plan.fields.map(
      ({ reading, mixed, kind = 'text' }) => !mixed && keepsText(reading) && kind === 'text',
    );
    this.#takesDigits = plan.fields.map(
      ({ reading, kind }) => (reading.type ?? kind) === 'number' && keepsDigits(reading),
    );
  }

  /** Appends the whole key of a row. */
  writeRow(out: Page, row: object): void {
    const { fields, restExcept, late } = this.plan;
    if (restExcept && late) {
      this.#writeWholeRow(out, row as Fields, late, lateNames(late, restExcept, row));
      return;
    }
    for (let part = 0; part < fields.length; part++) this.writeValue(out, part, getPath(row, fields[part].path));
    this.finish(out);
  }

  #writeWholeRow(out: Page, row: Fields, late: LateColumns, found: Map<string, string[]>): void {
    const { fields } = this.plan;
    for (let part = 0; part < fields.length; part++) {
      const { path } = fields[part];
      let value = getPath(row, path);
      if (value === undefined && found.size > 0) {
        // The column may be here in another letter case.
        const column = identity(late.naming, path[0]);
        const names = found.get(column);
        if (names?.length === 1 && found.delete(column)) value = row[names[0]];
      }
      this.writeValue(out, part, value);
    }
    this.finish(out, lateValues(late, found, row));
  }

  writeValue(out: Page, part: number, given: unknown): void {
    const field = this.plan.fields[part];
    const start = out.length;
    if (typeof given === 'string' && given !== '' && this.#takesText[part]) {
      encodeString(out, given);
    } else {
      const value = field.mixed ? readMixed(given, field.reading, field.mixed) : readValue(given, field.reading);
      if (value === null) {
        this.#hasNull = true;
        out.appendByte(field.nullsLast ? NULL_LAST : NULL_FIRST);
        return;
      }
      if (field.kind && field.kind !== kindOf(value)) throw mixedKinds(field, value);
      checkNesting(value);
      encodeValue(out, value);
    }
    if (field.descending) invert(out, start);
  }

  /** A shortcut for a string that stands in `source` without escapes. False if `writeValue` is needed. */
  writeText(out: Page, part: number, source: Page, start: number, end: number): boolean {
    if (start === end || !this.#takesText[part]) return false;
    const from = out.length;
    encodeText(out, source, start, end);
    if (this.plan.fields[part].descending) invert(out, from);
    return true;
  }

  /** A shortcut for what may be a positive integer. False if `writeValue` is needed. */
  writeDigits(out: Page, part: number, source: Page, start: number, end: number): boolean {
    const from = out.length;
    if (start === end || !this.#takesDigits[part] || !encodeDigits(out, source.bytes, start, end)) return false;
    if (this.plan.fields[part].descending) invert(out, from);
    return true;
  }

  /** `rest` holds the row's columns that the plan does not know. */
  finish(out: Page, rest?: Fields): void {
    const { restExcept, nullMark } = this.plan;
    if (restExcept) {
      checkNesting(rest);
      encodeValue(out, rest ?? {});
    }
    if (nullMark !== undefined) out.appendByte(this.#hasNull ? nullMark : 0);
    this.#hasNull = false;
  }
}

/** The key's values by name, as they stand in the row. */
export function keyOf({ fields, restExcept, late }: KeyPlan, row: object): Fields {
  const key: Fields = {};
  for (const { name, path } of fields) setField(key, name, getPath(row, path) ?? null);
  if (!restExcept || !late) return key;
  for (const name of [...lateNames(late, restExcept, row).values()].flat()) setField(key, name, (row as Fields)[name]);
  return key;
}

/** For messages, as in: id="a", line=2 */
export function describeKey(key: Fields): string {
  return Object.entries(key)
    .slice(0, 8)
    .map(([name, value]) => `${quote(name).slice(1, -1)}=${describeValue(value)}`)
    .join(', ');
}

export function describeValue(value: unknown): string {
  if (value === null || value === undefined) return 'null';
  return typeof value === 'string' ? quote(value) : quote(toText(value)).slice(1, -1);
}

function mixedKinds({ name, kind }: KeyField, value: unknown): RowdiffError {
  return new RowdiffError(
    'KEY_TYPE',
    `the key ${quote(name)} is ${kindOf(value)} here (${describeValue(value)}) but ${kind} in other rows, and these never match. ` +
      `Give it a "type", as in ${quote(`${name}:text`)} or ${quote(`${name}:number`)}.`,
  );
}
