import type { Page } from '../../batch/page.js';
import type { Row } from '../../batch/row.js';
import { compileBuilder } from '../../values/compile.js';
import type { Fields } from '../../values/fields.js';
import { type Cells, ESCAPED } from './cells.js';

const NOT_ASCII = /[\x80-\xff]/g;

/** Makes objects of rows that have been checked. One decoding, a character a byte, serves all ASCII cells. */
export class ObjectBuilder {
  page: Page | undefined;
  readonly #columns: readonly string[];
  readonly #cells: Cells;
  readonly #values: (string | null)[] = [];
  #literal: ((values: unknown[]) => Fields) | undefined;
  #text = '';
  #offset = 0;
  /** Where in `#text` the next byte stands that is not ASCII. */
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
  }

  build(row: Row): Fields {
    const cells = this.#cells;
    cells.split(row);
    const { starts, ends, forms } = cells;
    const values = this.#values;
    const text = this.#text;
    const offset = this.#offset;
    for (let cell = 0, count = this.#columns.length; cell < count; cell++) {
      const start = starts[cell] - offset;
      const end = ends[cell] - offset;
      if (this.#asciiEnd < start) {
        NOT_ASCII.lastIndex = start;
        this.#asciiEnd = NOT_ASCII.test(text) ? NOT_ASCII.lastIndex - 1 : text.length;
      }
      const isSlice = start < end && end <= this.#asciiEnd && forms[cell] !== ESCAPED;
      values[cell] = isSlice ? text.slice(start, end) : cells.text(cell);
    }
    this.#literal ??= compileBuilder(this.#columns);
    return this.#literal(values);
  }
}
