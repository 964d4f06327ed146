import type { Page } from '../batch/page.js';
import { ESCAPED, PLAIN, type Spans } from '../batch/spans.js';
import type { RowTable } from '../batch/table.js';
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

/** The parts of the keys of neighbouring rows, as a scanner has found them. */
export interface KeySource {
  spans: Spans;
  /** So many spans belong to each row. */
  stride: number;
  /** Which of a row's spans each part is, or -1 for a column that only the other input has. */
  slots: Int32Array;
  /** Whether quotes tell text from numbers. */
  typed: boolean;
  valueAt(slot: number, part: number): unknown;
}

const NULL_FIRST = 0x00;
const NULL_LAST = 0xff;

// The shortcuts that a part of a key allows, as bits.
const AS_TEXT = 1;
const AS_DIGITS = 2;
const INVERTED = 4;

/** Appends the parts of one key to a page, in order, and then `finish` ends it. */
export class KeyWriter {
  readonly plan: KeyPlan;
  readonly #ways: Uint8Array;
  #hasNull = false;

  constructor(plan: KeyPlan) {
    this.plan = plan;
    this.#ways = Uint8Array.from(plan.fields, waysOf);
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
    if (typeof given === 'string' && given !== '' && this.#ways[part] & AS_TEXT) {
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

  /** Gives the table's rows from `first` on their keys. If it throws, the table ends before the row at fault. */
  writeRows(table: RowTable, first: number, source: KeySource): void {
    const { keys: out, offsets, page, count } = table;
    const { spans, stride, slots, typed } = source;
    const { starts, ends, forms } = spans;
    const ways = this.#ways;
    const needsEnding = this.plan.nullMark !== undefined || this.plan.restExcept !== undefined;
    let row = first | 0;
    try {
      for (let base = 0; row < count; row = (row + 1) | 0, base = (base + stride) | 0) {
        offsets[row << 2] = out.length;
        for (let part = 0; part < slots.length; part++) {
          const way = ways[part];
          const slot = slots[part] < 0 ? -1 : (base + slots[part]) | 0;
          const from = out.length;
          if (slot >= 0 && forms[slot] !== ESCAPED && starts[slot] < ends[slot]) {
            const isBare = forms[slot] === PLAIN;
            if (way & AS_TEXT && !(typed && isBare)) encodeText(out, page, starts[slot], ends[slot]);
            else if (way & AS_DIGITS && (isBare || !typed)) encodeDigits(out, page.bytes, starts[slot], ends[slot]);
          }
          if (out.length === from) this.writeValue(out, part, slot < 0 ? null : source.valueAt(slot, part));
          else if (way & INVERTED) invert(out, from);
        }
        if (needsEnding) this.finish(out);
        offsets[(row << 2) | 1] = out.length;
      }
    } finally {
      table.count = row;
    }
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

function waysOf({ reading, mixed, kind, descending }: KeyField): number {
  const asText = !mixed && keepsText(reading) && (kind ?? 'text') === 'text';
  const asDigits = (reading.type ?? kind) === 'number' && keepsDigits(reading);
  return (asText ? AS_TEXT : 0) | (asDigits ? AS_DIGITS : 0) | (descending ? INVERTED : 0);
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
