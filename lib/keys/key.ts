import type { Page } from '../batch/page.js';
import { quote, RowdiffError } from '../errors.js';
import { type Fields, getPath, setField } from '../values/fields.js';
import { toText } from '../values/json.js';
import { type Kind, kindOf } from '../values/kind.js';
import { keepsDigits, keepsText, type Reading, readValue } from '../values/reading.js';
import { encodeDigits, encodeString, encodeText, encodeValue, invert } from './encode.js';

/** One part of a key, fitted to one input. */
export interface KeyField {
  /** Its name in a Change's key. */
  name: string;
  /** The column, then any steps into it. */
  path: readonly string[];
  reading: Reading;
  /** Where no type is given or implied, the kind that every value must have. */
  kind?: Kind;
  descending: boolean;
  nullsLast: boolean;
}

/** How one input's rows get their keys. Plain data. */
export interface KeyPlan {
  fields: KeyField[];
  /** Set when the whole row is the key and columns may yet appear: all but these make a last part. */
  restExcept?: Set<string>;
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
    this.#takesText = plan.fields.map(({ reading, kind = 'text' }) => keepsText(reading) && kind === 'text');
    this.#takesDigits = plan.fields.map(
      ({ reading, kind }) => (reading.type ?? kind) === 'number' && keepsDigits(reading),
    );
  }

  /** Appends the whole key of a row. */
  writeRow(out: Page, row: object): void {
    const { fields } = this.plan;
    for (let part = 0; part < fields.length; part++) this.writeValue(out, part, getPath(row, fields[part].path));
    this.finish(out, row);
  }

  writeValue(out: Page, part: number, given: unknown): void {
    const field = this.plan.fields[part];
    const start = out.length;
    if (typeof given === 'string' && given !== '' && this.#takesText[part]) {
      encodeString(out, given);
    } else {
      const value = readValue(given, field.reading);
      if (value === null) {
        this.#hasNull = true;
        out.appendByte(field.nullsLast ? NULL_LAST : NULL_FIRST);
        return;
      }
      if (field.kind && field.kind !== kindOf(value)) throw mixedKinds(field, value);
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

  /** `row` is needed only where it may have columns that the plan does not know. */
  finish(out: Page, row?: object): void {
    const { restExcept, nullMark } = this.plan;
    if (restExcept) encodeValue(out, rest(row ?? {}, restExcept));
    if (nullMark !== undefined) out.appendByte(this.#hasNull ? nullMark : 0);
    this.#hasNull = false;
  }
}

function rest(row: object, except: Set<string>): Fields {
  return Object.fromEntries(Object.entries(row).filter(([name]) => !except.has(name)));
}

/** The key's values by name, as they stand in the row. */
export function keyOf({ fields, restExcept }: KeyPlan, row: object): Fields {
  const key: Fields = {};
  for (const { name, path } of fields) setField(key, name, getPath(row, path) ?? null);
  return restExcept ? { ...key, ...rest(row, restExcept) } : key;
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
