import type { Fields } from '../values/fields.js';
import { Page, sameText } from './page.js';

const NO_BYTES = Page.allocate(0);

/** A window on one row: its encoded key, and its bytes or its object. Whoever fills it reuses it. */
export class Row {
  keys = NO_BYTES;
  keyStart = 0;
  keyEnd = 0;
  /** Holds the row as valid UTF-8, without its line end. Empty for a row that exists only as `value`. */
  page = NO_BYTES;
  start = 0;
  end = 0;
  line = 0;
  /** The row as an object, once someone has needed that. */
  value: Fields | undefined = undefined;
  /** The columns of a row that came as an object. */
  names: readonly string[] | undefined = undefined;
  #own: Page | undefined;

  /** Pages seldom change from row to row, and storing a pointer costs more than comparing it. */
  moveTo(keys: Page, page: Page): void {
    if (this.keys !== keys) this.keys = keys;
    if (this.page !== page) this.page = page;
  }

  text(): string {
    return this.page.bytes.toString('utf8', this.start, this.end);
  }

  sameBytes(other: Row): boolean {
    const length = this.end - this.start;
    return length === other.end - other.start && sameText(this.page, this.start, other.page, other.start, length);
  }

  /** Becomes a copy of `row`, which may be this one, that stays valid when its pages are reused. */
  keep(row: Row): void {
    this.#own ??= Page.allocate();
    const own = this.#own;
    if (row.page === own) return;
    const keyLength = row.keyEnd - row.keyStart;
    own.length = 0;
    own.reserve(keyLength);
    for (let offset = 0; offset < keyLength; offset++) own.bytes[offset] = row.keys.bytes[row.keyStart + offset];
    own.length = keyLength;
    own.appendText(row.page, row.start, row.end);
    this.keys = this.page = own;
    this.keyStart = 0;
    this.keyEnd = this.start = keyLength;
    this.end = own.length;
    this.line = row.line;
    this.value = row.value;
    this.names = row.names;
  }
}

export const ROW = 0;
/** The next row has not arrived. Advance again when it may have. */
export const WAIT = 1;
export const END = 2;
export type Step = typeof ROW | typeof WAIT | typeof END;

/** Walks rows without I/O that waits. */
export interface Cursor {
  /** Set when `advance` returns ROW. It and the row before it are valid; copy any other that you keep. */
  readonly row: Row;
  advance(): Step;
}
