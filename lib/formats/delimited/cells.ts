import { CR, QUOTE, SPACE } from '../../batch/ascii.js';
import { commonLength, type Page } from '../../batch/page.js';
import type { Row } from '../../batch/row.js';
import { ESCAPED, PLAIN, QUOTED, Spans } from '../../batch/spans.js';
import { firstByte, HIGHS, ONES } from '../../batch/words.js';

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

const QUOTES = 0x22222222;

/** Whether the byte at `at`, which is outside quotes and not the first of its row, starts a cell. */
export function followsDelimiter({ delimiter, padded }: Dialect, bytes: Uint8Array, at: number): boolean {
  return bytes[at - 1] === delimiter || (padded && bytes[at - 1] === SPACE && bytes[at - 2] === delimiter);
}

/** Finds the cells of a row that has been checked. */
export class Cells extends Spans {
  readonly #delimiters: number;
  readonly #padded: boolean;

  constructor({ delimiter, padded }: Dialect, count: number) {
    super(count);
    this.#delimiters = Math.imul(delimiter, ONES);
    this.#padded = padded;
  }

  split(row: Row): void {
    this.note(row.page, row.start, row.end, 0, this.starts.length);
  }

  /**
   * Notes cells from `start` on, in the slots from `first` to before `last`, of which `opening` is that of a
   * row's first cell. Returns where the next cell is.
   */
  note(page: Page, start: number, limit: number, first: number, last: number, opening = first): number {
    const { view } = page;
    const { starts, ends, forms } = this;
    const delimiters = this.#delimiters | 0;
    const padded = this.#padded;
    const end = limit | 0;
    let at = start | 0;
    this.page = page;
    for (let cell = first | 0; cell < last; cell = (cell + 1) | 0) {
      if (padded && cell > opening && at < end && view.getUint8(at) === SPACE) at = (at + 1) | 0;
      if (at < end && view.getUint8(at) === QUOTE) {
        let form = QUOTED;
        starts[cell] = at = (at + 1) | 0;
        for (; ; at = (at + 2) | 0) {
          at = find(view, QUOTES, at, end);
          if (((at + 1) | 0) >= end || view.getUint8((at + 1) | 0) !== QUOTE) break;
          form = ESCAPED;
        }
        forms[cell] = form;
        ends[cell] = at;
        at = (at + 2) | 0;
      } else {
        starts[cell] = at;
        forms[cell] = PLAIN;
        ends[cell] = at = find(view, delimiters, at, end);
        at = (at + 1) | 0;
      }
    }
    return at;
  }

  /**
   * Notes the last cells of a row, which are not its first, in the slots from `first` to before `last`. False if one
   * ends in a quote, as only a look from the start tells what that means.
   */
  noteBackwards(page: Page, rowEnd: number, first: number, last: number): boolean {
    const { bytes } = page;
    const delimiter = this.#delimiters & 0xff;
    this.page = page;
    for (let cell = (last - 1) | 0, end = rowEnd | 0; cell >= first; cell = (cell - 1) | 0) {
      if (bytes[(end - 1) | 0] === QUOTE) return false;
      let at = end;
      while (bytes[(at - 1) | 0] !== delimiter) at = (at - 1) | 0;
      this.starts[cell] = this.#padded && at < end && bytes[at] === SPACE ? at + 1 : at;
      this.ends[cell] = end;
      this.forms[cell] = PLAIN;
      end = (at - 1) | 0;
    }
    return true;
  }

  /**
   * Notes only the cells that may differ from those of `like`, a row of the same layout that `guide` has split.
   * Lists them in `unlike`, and returns their number.
   */
  splitUnlike({ page, start, end }: Row, guide: Cells, like: Row, unlike: Int32Array): number {
    const last = this.starts.length - 1;
    let count = 0;
    for (let cell = 0, at = start, from = like.start; cell <= last; from = guide.outerEnd(cell++) + 1) {
      const same = from + commonLength(like.page, from, page, at, Math.min(like.end - from, end - at));
      const shift = at - from;
      if (same === like.end && same + shift === end) break;
      for (; cell < last && guide.outerEnd(cell) < same; cell++) from = guide.outerEnd(cell) + 1;
      at = this.note(page, from + shift, end, cell, cell + 1, 0);
      unlike[count++] = cell;
    }
    return count;
  }

  /** Where a cell starts, with its opening quote. */
  outerStart(cell: number): number {
    return this.starts[cell] - (this.forms[cell] === PLAIN ? 0 : 1);
  }

  /** Where a cell ends, with its closing quote. */
  outerEnd(cell: number): number {
    return this.ends[cell] + (this.forms[cell] === PLAIN ? 0 : 1);
  }

  /** Null for an empty cell. */
  text(cell: number): string | null {
    const start = this.starts[cell];
    const end = this.ends[cell];
    if (start === end) return null;
    const text = this.page.bytes.toString('utf8', start, end);
    // With millions of quotes, `replaceAll` takes four times the memory.
    return this.forms[cell] === ESCAPED ? text.split('""').join('"') : text;
  }
}

/** The first byte from `from` that fills `pattern`, or else `end`. */
function find(view: DataView, pattern: number, from: number, end: number): number {
  for (let at = from; at < end; at = (at + 4) | 0) {
    const x = view.getInt32(at, true) ^ pattern;
    const found = (x - ONES) & ~x & HIGHS;
    if (found !== 0) return Math.min((at + firstByte(found)) | 0, end);
  }
  return end;
}

/** Whether the bytes hold nothing but delimiters and white space, as a spreadsheet saves an empty row. */
export function isBlank({ delimiter }: Dialect, bytes: Uint8Array, start: number, end: number): boolean {
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    if (byte !== delimiter && byte !== SPACE && byte !== 0x09 && byte !== CR) return false;
  }
  return true;
}
