import { CR, LF, QUOTE } from '../../batch/ascii.js';
import type { Page } from '../../batch/page.js';
import { firstByte, HIGHS, ONES } from '../../batch/words.js';
import { RowdiffError } from '../../errors.js';
import { type Dialect, followsDelimiter } from './cells.js';

/** Finds where rows end and checks their quotes, by RFC 4180, where a quote inside an unquoted cell is literal. */
export class RowChecker {
  /** The cells of the row that was passed last. */
  count = 0;
  /** The line ends inside its quoted cells. */
  breaks = 0;
  readonly #dialect: Dialect;
  readonly #delimiters: number;
  /** With these bits set, a quote and a newline are the same byte, so one test finds both, and few others. */
  readonly #blur: number;
  readonly #stops: number;

  constructor(dialect: Dialect) {
    this.#dialect = dialect;
    this.#delimiters = Math.imul(dialect.delimiter, ONES);
    this.#blur = Math.imul(dialect.newline ^ QUOTE, ONES);
    this.#stops = Math.imul(dialect.newline | QUOTE, ONES);
  }

  /** Returns where the newline of the row at `start`, on `line`, stands. The byte before `limit` must be a newline. */
  pass(page: Page, start: number, limit: number, line = 0): number {
    const { bytes, view } = page;
    const dialect = this.#dialect;
    const delimiters = this.#delimiters | 0;
    const blur = this.#blur | 0;
    const stops = this.#stops | 0;
    this.breaks = 0;
    this.count = 1;
    for (let at = start | 0; ; ) {
      let count = 0;
      let separators: number;
      let found: number;
      for (; ; at = (at + 4) | 0) {
        const word = view.getInt32(at, true);
        const x = word ^ delimiters;
        const y = (word | blur) ^ stops;
        separators = ~(((x & 0x7f7f7f7f) + 0x7f7f7f7f) | x) & HIGHS;
        found = (y - ONES) & ~y & HIGHS;
        if (found !== 0) break;
        count = (count + countBytes(separators)) | 0;
      }
      this.count = (this.count + count + countBytes(separators & (found ^ (found - 1)))) | 0;
      at = (at + firstByte(found)) | 0;
      const byte = bytes[at];
      if (byte === dialect.newline) return at;
      const opens = byte === QUOTE && (at === start || followsDelimiter(dialect, bytes, at));
      at = opens ? this.#passQuoted(page, at, limit, line) : at + 1;
    }
  }

  /** Passes neighbouring quoted cells, and returns the position after the last closing quote. */
  #passQuoted({ view }: Page, opening: number, limit: number, line: number): number {
    const { delimiter, newline } = this.#dialect;
    const blur = this.#blur | 0;
    const stops = this.#stops | 0;
    let breaks = 0;
    for (let at = (opening + 1) | 0; at < limit; ) {
      let found: number;
      for (; ; at = (at + 4) | 0) {
        const y = (view.getInt32(at, true) | blur) ^ stops;
        found = (y - ONES) & ~y & HIGHS;
        if (found !== 0) break;
      }
      at = (at + firstByte(found)) | 0;
      const three = view.getInt32(at, true) & 0xffffff;
      const byte = three & 0xff;
      const next = (three >> 8) & 0xff;
      at = (at + 1) | 0;
      if (byte !== QUOTE) {
        if (byte === newline) breaks++;
      } else if (next === QUOTE) {
        at++;
      } else if (next === delimiter || next === newline || three >> 8 === (CR | (LF << 8))) {
        this.breaks += breaks;
        if (three >> 8 !== (delimiter | (QUOTE << 8))) return at;
        this.count++;
        breaks = 0;
        at = (at + 2) | 0;
      } else {
        throw badQuote(
          `is followed by more text after its closing quote${breaks ? `, ${breaks} lines on` : ''}`,
          line + this.breaks,
        );
      }
    }
    throw badQuote('is never closed', line + this.breaks);
  }
}

/** Where the row ends whose newline stands at `newline`. */
export function rowEnd(bytes: Uint8Array, start: number, newline: number): number {
  return bytes[newline - 1] === CR && bytes[newline] === LF && newline > start ? newline - 1 : newline;
}

function countBytes(highs: number): number {
  return Math.imul(highs >>> 7, ONES) >>> 24;
}

function badQuote(cause: string, line: number): RowdiffError {
  const cure = 'Close the quote, and double any quote inside the cell.';
  return new RowdiffError('BAD_QUOTE', `a quoted cell that opens on this line ${cause}. ${cure}`, { line });
}
