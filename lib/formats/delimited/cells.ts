import { Page } from '../../batch/page.js';
import type { Row } from '../../batch/row.js';
import { RowdiffError } from '../../errors.js';
import { CR, LF } from '../blocks.js';

export const QUOTE = 0x22;
export const SPACE = 0x20;

export interface Dialect {
  delimiter: number;
  /** LF, which a CR may come before, or else CR. */
  newline: number;
  /** One space after a delimiter is not part of the cell. */
  padded: boolean;
}

export interface DelimitedLayout extends Dialect {
  kind: 'delimited';
  columns: readonly string[];
  /** How many empty cells may follow the last column, as the header has them. */
  spare: number;
}

export const PLAIN = 0;
export const QUOTED = 1;
/** Quoted, with doubled quotes inside. */
export const ESCAPED = 2;

const ONES = 0x01010101;
/** 0x80808080 */
const HIGHS = -0x7f7f7f80;

/** Whether the byte at `at`, which is outside quotes and not the first of its row, starts a cell. */
export function followsDelimiter({ delimiter, padded }: Dialect, bytes: Uint8Array, at: number): boolean {
  return bytes[at - 1] === delimiter || (padded && bytes[at - 1] === SPACE && bytes[at - 2] === delimiter);
}

/**
 * Finds the cells of one row, by RFC 4180, where a quote inside an unquoted cell is literal.
 * The loops test four bytes at a time: `(x - ONES) & ~x & HIGHS` has its lowest bit in the first zero byte of x.
 */
export class Cells {
  /** Each cell's content, without its quotes. */
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  readonly forms: Uint8Array;
  page = Page.allocate(0);
  count = 0;
  /** Line ends inside the row's quoted cells. */
  breaks = 0;
  readonly #dialect: Dialect;
  readonly #delimiters: number;
  readonly #newlines: number;
  /** With these bits set, a quote and a newline are the same byte, so one test finds both, and few others. */
  readonly #blur: number;
  readonly #stops: number;
  #form = PLAIN;

  constructor(dialect: Dialect, capacity: number) {
    this.#dialect = dialect;
    this.#delimiters = Math.imul(dialect.delimiter, ONES);
    this.#newlines = Math.imul(dialect.newline, ONES);
    this.#blur = Math.imul(dialect.newline ^ QUOTE, ONES);
    this.#stops = Math.imul(dialect.newline | QUOTE, ONES);
    this.starts = new Int32Array(capacity);
    this.ends = new Int32Array(capacity);
    this.forms = new Uint8Array(capacity);
  }

  /** Finds every cell of a row that has been scanned. */
  split(row: Row): void {
    this.scan(row.page, row.start, row.end, this.starts.length);
  }

  /**
   * Notes the first `wanted` cells of the row at `start`, and counts the others. Returns where its newline stands,
   * or `limit`. Unless every cell is wanted, the byte before `limit` must be a newline.
   */
  scan(page: Page, start: number, limit: number, wanted: number): number {
    const { bytes } = page;
    const { delimiter, padded } = this.#dialect;
    this.page = page;
    this.breaks = this.count = 0;
    let at = start;
    while (this.count < wanted) {
      if (padded && this.count > 0 && at < limit && bytes[at] === SPACE) at++;
      at =
        bytes[at] === QUOTE && at < limit
          ? this.#noteQuoted(at, limit)
          : this.#notePlain(at, limit, padded ? this.count + 1 : wanted);
      if (at === limit || bytes[at] !== delimiter) return at;
      at++;
    }
    return this.#countRest(start, at, limit, wanted + 1);
  }

  /** Notes cells without quotes until there are `wanted`, or one has quotes. Returns the position after the last. */
  #notePlain(start: number, limit: number, wanted: number): number {
    const { bytes, view } = this.page;
    const { starts, ends, forms } = this;
    const delimiter = this.#dialect.delimiter | 0;
    const delimiters = this.#delimiters | 0;
    const newlines = this.#newlines | 0;
    const end = limit | 0;
    const most = wanted | 0;
    let cell = this.count | 0;
    let at = start | 0;
    for (; ; at = (at + 1) | 0) {
      starts[cell] = at;
      forms[cell] = PLAIN;
      for (; at < end; at = (at + 4) | 0) {
        const word = view.getInt32(at, true);
        const x = word ^ delimiters;
        const y = word ^ newlines;
        const found = (((x - ONES) & ~x) | ((y - ONES) & ~y)) & HIGHS;
        if (found === 0) continue;
        at = (at + ((31 - Math.clz32(found & -found)) >> 3)) | 0;
        break;
      }
      ends[cell] = at;
      cell = (cell + 1) | 0;
      if (at >= end || cell === most || bytes[at] !== delimiter || bytes[(at + 1) | 0] === QUOTE) break;
    }
    this.count = cell;
    if (at >= end) ends[cell - 1] = at = end;
    else if (bytes[at] === LF && bytes[at - 1] === CR && at > starts[cell - 1]) ends[cell - 1] = at - 1;
    return at;
  }

  #noteQuoted(opening: number, limit: number): number {
    const at = this.#closeQuote(opening, limit);
    const cell = this.count++;
    this.starts[cell] = opening + 1;
    this.ends[cell] = at - 1;
    this.forms[cell] = this.#form;
    return at < limit && this.page.bytes[at] === CR && this.#dialect.newline === LF ? at + 1 : at;
  }

  #countRest(start: number, from: number, limit: number, counted: number): number {
    const { bytes, view } = this.page;
    const dialect = this.#dialect;
    const delimiters = this.#delimiters | 0;
    const blur = this.#blur | 0;
    const stops = this.#stops | 0;
    let count = counted | 0;
    for (let at = from | 0; ; ) {
      let separators: number;
      let found: number;
      for (; ; at = (at + 4) | 0) {
        const word = view.getInt32(at, true);
        const x = word ^ delimiters;
        const y = (word | blur) ^ stops;
        separators = ~(((x & 0x7f7f7f7f) + 0x7f7f7f7f) | x) & 0x80808080;
        found = (y - 0x01010101) & ~y & 0x80808080;
        if (found !== 0) break;
        count = (count + (Math.imul(separators >>> 7, 0x01010101) >>> 24)) | 0;
      }
      count = (count + countBytes(separators & (found ^ (found - 1)))) | 0;
      at += firstByte(found);
      const byte = bytes[at];
      if (byte === dialect.newline) {
        this.count = count;
        return at;
      }
      const opens = byte === QUOTE && (at === start || followsDelimiter(dialect, bytes, at));
      at = opens ? this.#closeQuote(at, limit) : at + 1;
    }
  }

  /** Returns the position after the closing quote. */
  #closeQuote(opening: number, limit: number): number {
    const { bytes, view } = this.page;
    const { delimiter, newline } = this.#dialect;
    const blur = this.#blur | 0;
    const stops = this.#stops | 0;
    let breaks = 0;
    this.#form = QUOTED;
    for (let at = opening + 1; at < limit; ) {
      const y = (view.getInt32(at, true) | blur) ^ stops;
      const found = (y - ONES) & ~y & HIGHS;
      if (found === 0) {
        at += 4;
        continue;
      }
      at += firstByte(found);
      if (at >= limit) break;
      const byte = bytes[at++];
      if (byte === newline) breaks++;
      if (byte !== QUOTE) continue;
      const next = at < limit ? bytes[at] : newline;
      if (next === QUOTE) {
        this.#form = ESCAPED;
        at++;
      } else if (next === delimiter || next === newline || (next === CR && bytes[at + 1] === LF)) {
        this.breaks += breaks;
        return at;
      } else {
        throw badQuote(`is followed by more text after its closing quote${breaks ? `, ${breaks} lines on` : ''}`);
      }
    }
    throw badQuote('is never closed');
  }

  /** Null for an empty cell. */
  text(cell: number): string | null {
    const start = this.starts[cell];
    const end = this.ends[cell];
    if (start === end) return null;
    const text = this.page.bytes.toString('utf8', start, end);
    return this.forms[cell] === ESCAPED ? text.replaceAll('""', '"') : text;
  }
}

function firstByte(found: number): number {
  return (31 - Math.clz32(found & -found)) >> 3;
}

function countBytes(highs: number): number {
  return Math.imul(highs >>> 7, ONES) >>> 24;
}

function badQuote(cause: string): RowdiffError {
  const cure = 'Close the quote, and double any quote inside the cell.';
  return new RowdiffError('BAD_QUOTE', `a quoted cell that opens on this line ${cause}. ${cure}`);
}

/** Whether the bytes hold nothing but delimiters and white space, as a spreadsheet saves an empty row. */
export function isBlank({ delimiter }: Dialect, bytes: Uint8Array, start: number, end: number): boolean {
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    if (byte !== delimiter && byte !== SPACE && byte !== 0x09 && byte !== CR) return false;
  }
  return true;
}
