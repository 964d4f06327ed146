import { SPACE } from '../../batch/ascii.js';
import type { Row } from '../../batch/row.js';
import { RowdiffError } from '../../errors.js';
import type { KeyPlan, KeySource } from '../../keys/key.js';
import type { Fields } from '../../values/fields.js';
import { rowsPerRound, Scanner } from '../scanner.js';
import { Cells, type DelimitedLayout, isBlank } from './cells.js';
import { ObjectBuilder } from './objects.js';
import { RowChecker, rowEnd } from './rows.js';

export class DelimitedScanner extends Scanner {
  protected readonly round: number;
  readonly #layout: DelimitedLayout;
  readonly #width: number;
  readonly #checker: RowChecker;
  readonly #cells: Cells;
  readonly #spareCells: Cells;
  /** The cells of a round of rows, as far as their keys reach. */
  readonly #keys: KeySource & { spans: Cells };
  /** The key's first cell, where that is best found from the end of a row. Else 0. */
  readonly #backTo: number;
  /** The key within `#cells`. */
  readonly #rescanned: KeySource;
  readonly #objects: ObjectBuilder;

  constructor(layout: DelimitedLayout, key: KeyPlan, cells = new Cells(layout, layout.columns.length)) {
    super(key, layout.newline);
    const cellOf = new Map(layout.columns.map((name, cell) => [name, cell]));
    this.#layout = layout;
    this.#width = layout.columns.length;
    this.#checker = new RowChecker(layout);
    this.#cells = cells;
    this.#spareCells = new Cells(layout, this.#width + layout.spare);
    const slots = Int32Array.from(key.fields, ({ path }) => cellOf.get(path[0]) ?? -1);
    const reach = slots.reduce((most, cell) => Math.max(most, cell + 1), 0);
    const lowest = slots.reduce((least, cell) => (cell < 0 ? least : Math.min(least, cell)), reach);
    this.#backTo = (this.#width - lowest) * 2 < reach ? lowest : 0;
    const stride = this.#backTo > 0 ? this.#width : reach;
    this.round = rowsPerRound(stride);
    this.#keys = keySource(new Cells(layout, stride * this.round), stride, slots);
    this.#rescanned = keySource(cells, this.#width, slots);
    this.#objects = new ObjectBuilder(layout.columns, cells);
  }

  object(row: Row): Fields {
    const objects = this.#objects;
    if (objects.page !== row.page) objects.open(row.page, row.start, this.end);
    return objects.build(row);
  }

  protected findRows(goal: number): void {
    const { table, validEnd, end: limit } = this;
    const { page } = table;
    const { bytes } = page;
    const checker = this.#checker;
    const layout = this.#layout;
    const width = this.#width;
    for (let start = this.position | 0; table.count < goal && start < validEnd; this.position = start) {
      const { line } = this;
      const newline = checker.pass(page, start, limit, line) | 0;
      const end = rowEnd(bytes, start, newline);
      const first = bytes[start];
      if ((first > SPACE && first !== layout.delimiter) || !isBlank(layout, bytes, start, end)) {
        table.push(start, checker.count === width ? end : this.#endBeforeSpareCells(start, end), line);
      }
      this.line = (line + checker.breaks + 1) | 0;
      start = (newline + 1) | 0;
    }
  }

  protected writeKeys(first: number): void {
    const { table } = this;
    const { page, offsets, count } = table;
    const { spans, stride } = this.#keys;
    const backTo = this.#backTo;
    for (let row = first | 0, slot = 0; row < count; row = (row + 1) | 0, slot = (slot + stride) | 0) {
      const end = offsets[(row << 2) | 3];
      const last = (slot + stride) | 0;
      if (backTo === 0 || !spans.noteBackwards(page, end, slot + backTo, last))
        spans.note(page, offsets[(row << 2) | 2], end, slot, last);
    }
    this.key.writeRows(table, first, this.#keys);
  }

  protected rescanRow(): void {
    const { position: start, end: limit, table } = this;
    const { page } = table;
    const cells = this.#cells;
    const last = this.#width - 1;
    // The cells before the last end by themselves. Only that one needs the end of the row.
    const lastStart = Math.min(cells.note(page, start, limit, 0, last), limit - 1);
    const end = rowEnd(page.bytes, lastStart, this.#checker.pass(page, lastStart, limit, 0));
    cells.note(page, lastStart, end, last, last + 1, 0);
    table.push(start, cells.outerEnd(last), 0);
    this.key.writeRows(table, 0, this.#rescanned);
  }

  #endBeforeSpareCells(start: number, end: number): number {
    const width = this.#width;
    const { count } = this.#checker;
    const fits = count > width && count <= width + this.#layout.spare;
    if (fits) {
      const cells = this.#spareCells;
      cells.note(this.table.page, start, end, 0, count);
      const { starts, ends } = cells;
      if (starts.subarray(width, count).every((start, spare) => start === ends[width + spare]))
        return cells.outerEnd(width - 1);
    }
    const cure =
      count > width
        ? `Put quotes around any cell that holds the delimiter${fits ? ', or name this column in the header' : ''}.`
        : 'Add the missing cells, or quote any cell that holds a line break.';
    throw new RowdiffError(
      'RAGGED_ROW',
      `expected ${width} cells, one for each column, but this row has ${count}. ${cure}`,
    );
  }
}

function keySource(spans: Cells, stride: number, slots: Int32Array): KeySource & { spans: Cells } {
  return { spans, stride, slots, typed: false, valueAt: (slot) => spans.text(slot) };
}
