import type { Row } from '../../batch/row.js';
import { RowdiffError } from '../../errors.js';
import type { KeyPlan } from '../../keys/key.js';
import type { Fields } from '../../values/fields.js';
import { CR, LF } from '../blocks.js';
import { Scanner } from '../scanner.js';
import { Cells, type DelimitedLayout, ESCAPED, isBlank, PLAIN, SPACE } from './cells.js';
import { ObjectBuilder } from './objects.js';

export class DelimitedScanner extends Scanner {
  readonly #layout: DelimitedLayout;
  readonly #width: number;
  readonly #cells: Cells;
  /** The cell of each part of the key, or -1 for a column that only the other input has. */
  readonly #keyCells: number[];
  readonly #wanted: number;
  readonly #objects: ObjectBuilder;

  constructor(layout: DelimitedLayout, key: KeyPlan) {
    super(key, layout.newline);
    const cellOf = new Map(layout.columns.map((name, cell) => [name, cell]));
    this.#layout = layout;
    this.#width = layout.columns.length;
    this.#cells = new Cells(layout, this.#width + layout.spare);
    this.#keyCells = key.fields.map(({ path }) => cellOf.get(path[0]) ?? -1);
    this.#wanted = this.#keyCells.reduce((most, cell) => Math.max(most, cell + 1), 0) || this.#width;
    this.#objects = new ObjectBuilder(layout.columns, this.#cells);
  }

  object(row: Row): Fields {
    const objects = this.#objects;
    if (objects.page !== this.page) objects.open(this.page, row.start, this.end);
    return objects.build();
  }

  protected scan(row: Row): boolean {
    const { page, position: start } = this;
    const { bytes } = page;
    const cells = this.#cells;
    const newline = this.#scanCells(start, this.#wanted);
    const end = bytes[newline] === LF && newline > start && bytes[newline - 1] === CR ? newline - 1 : newline;
    row.start = start;
    row.end = end;
    this.position = newline + 1;
    this.line += cells.breaks + 1;
    const first = bytes[start];
    if ((first <= SPACE || first === this.#layout.delimiter) && isBlank(this.#layout, bytes, start, end)) return false;
    if (cells.count !== this.#width) this.#dropSpareCells(row);
    this.#writeKey();
    return true;
  }

  #scanCells(start: number, wanted: number): number {
    try {
      return this.#cells.scan(this.page, start, this.end, wanted);
    } catch (error) {
      const { code, problem } = error as RowdiffError;
      throw new RowdiffError(code, problem, { line: this.line + this.#cells.breaks });
    }
  }

  #dropSpareCells(row: Row): void {
    const cells = this.#cells;
    const width = this.#width;
    const { count, starts, ends, forms } = cells;
    if (count > width && count <= starts.length) {
      this.#scanCells(row.start, count);
      row.end = ends[width - 1] + (forms[width - 1] === PLAIN ? 0 : 1);
      if (starts.subarray(width, count).every((start, spare) => start === ends[width + spare])) return;
    }
    const cure =
      count > width
        ? `Put quotes around any cell that holds the delimiter${count <= starts.length ? ', or name this column in the header' : ''}.`
        : 'Add the missing cells, or quote any cell that holds a line break.';
    throw new RowdiffError(
      'RAGGED_ROW',
      `expected ${width} cells, one for each column, but this row has ${count}. ${cure}`,
    );
  }

  #writeKey(): void {
    const { key, keys, page } = this;
    const cells = this.#cells;
    const keyCells = this.#keyCells;
    for (let part = 0; part < keyCells.length; part++) {
      const cell = keyCells[part];
      if (cell >= 0 && cells.forms[cell] !== ESCAPED) {
        const start = cells.starts[cell];
        const end = cells.ends[cell];
        if (key.writeText(keys, part, page, start, end) || key.writeDigits(keys, part, page, start, end)) continue;
      }
      key.writeValue(keys, part, cell < 0 ? null : cells.text(cell));
    }
    key.finish(keys);
  }
}
