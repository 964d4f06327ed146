import type { Page } from '../../batch/page.js';
import type { Row } from '../../batch/row.js';
import { ESCAPED } from '../../batch/spans.js';
import { HIGHS } from '../../batch/words.js';
import { compileBuilder } from '../../values/compile.js';
import type { Fields } from '../../values/fields.js';
import type { Cells } from './cells.js';

/** Makes objects of rows that have been checked. One decoding, a character a byte, serves all ASCII cells. */
export class ObjectBuilder {
  page: Page | undefined;
  readonly #columns: readonly string[];
  readonly #cells: Cells;
  #values: (string | null)[] = [];
  #literal: ((values: unknown[]) => Fields) | undefined;
  #text = '';
  #offset = 0;
  /** Where on the page the next byte stands that is not ASCII. */
  #asciiEnd = 0;

  constructor(columns: readonly string[], cells: Cells) {
    this.#columns = columns;
    this.#cells = cells;
  }

  /** Rows between `start` and `end` may then be built, in order. */
  open(page: Page, start: number, end: number): void {
    this.page = page;
    this.#text = page.bytes.toString('latin1', start, end);
    this.#offset = start;
    this.#asciiEnd = -1;
    // The collector has to note each young string that is stored in an old array.
    this.#values = [];
  }

  build(row: Row): Fields {
    const cells = this.#cells;
    cells.split(row);
    const { starts, ends, forms } = cells;
    const values = this.#values;
    const text = this.#text;
    const offset = this.#offset;
    for (let cell = 0, count = this.#columns.length; cell < count; cell++) {
      const start = starts[cell];
      const end = ends[cell];
      if (this.#asciiEnd < start) this.#asciiEnd = endOfAscii(row.page.view, start, offset + text.length);
      const isSlice = start < end && end <= this.#asciiEnd && forms[cell] !== ESCAPED;
      values[cell] = isSlice ? text.slice(start - offset, end - offset) : cells.text(cell);
    }
    this.#literal ??= compileBuilder(this.#columns);
    return this.#literal(values);
  }
}

/** It may lie a little past `end`. */
function endOfAscii(view: DataView, from: number, end: number): number {
  let at = from | 0;
  while (at < end && ((view.getInt32(at, true) | view.getInt32((at + 4) | 0, true)) & HIGHS) === 0) at = (at + 8) | 0;
  while (at < end && view.getUint8(at) < 0x80) at++;
  return at;
}
