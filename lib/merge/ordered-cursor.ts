import { type Cursor, END, ROW, Row, type Step } from '../batch/row.js';
import { RowdiffError } from '../errors.js';
import { compareKeys } from '../keys/compare.js';
import type { Side } from './side.js';

export const DUPLICATE_POLICIES = ['error', 'first', 'last', 'pair', 'cross'] as const;
export type DuplicatePolicy = (typeof DUPLICATE_POLICIES)[number];

/** Checks that keys never fall, and deals with those that repeat. Under `pair` and `cross` every row passes. */
export class OrderedCursor implements Cursor {
  row = new Row();
  /** Which of its key's rows `row` is, from 1. */
  occurrence = 0;
  readonly #cursor: Cursor;
  readonly #side: Side;
  #policy: DuplicatePolicy;
  readonly #nullsDiffer: boolean;
  #previous: Row | undefined;
  /** Under `last`, a row is known to be its key's last only when the next has come, so it goes out as a copy. */
  #copies = [new Row(), new Row()];

  constructor(cursor: Cursor, side: Side, policy: DuplicatePolicy) {
    this.#cursor = cursor;
    this.#side = side;
    this.#policy = policy;
    this.#nullsDiffer = side.key.nullMark !== undefined;
  }

  advance(): Step {
    const cursor = this.#cursor;
    const policy = this.#policy;
    for (;;) {
      const previous = this.#previous;
      const step = cursor.advance();
      if (step !== ROW) {
        if (step !== END || policy !== 'last' || !previous) return step;
        this.#previous = undefined;
        return this.#yieldCopy(previous);
      }
      const { row } = cursor;
      const order = previous ? compareKeys(previous, row) : -1;
      const repeats = order >= 0 && this.#repeats(previous as Row, row, order);
      this.#previous = row;
      if (policy === 'last') {
        if (previous && !repeats) return this.#yieldCopy(previous);
      } else if (!repeats || policy !== 'first') {
        this.occurrence = repeats ? this.occurrence + 1 : 1;
        this.row = row;
        return ROW;
      }
    }
  }

  #yieldCopy(row: Row): Step {
    this.row = this.#copies.reverse()[0];
    this.row.keep(row);
    return ROW;
  }

  #repeats(previous: Row, row: Row, order: number): boolean {
    const side = this.#side;
    if (order > 0) {
      throw new RowdiffError(
        'NOT_SORTED',
        `expected keys in order, but ${side.describeKey(row)} follows ${side.describeKey(previous)}. ` +
          'Sort the input by this key, give the key its type (as in "id:number"), or leave out "sorted".',
        side.placeOf(row),
      );
    }
    if (this.#nullsDiffer && row.keys.bytes[row.keyEnd - 1] !== 0) return false;
    if (this.#policy !== 'error') return true;
    // Whoever goes on after the error, to count the keys that repeat, stands on this row and gets every other.
    this.#policy = 'pair';
    this.#previous = this.row = row;
    this.occurrence = 2;
    const { unit = 'line' } = side.place;
    throw new RowdiffError(
      'DUPLICATE_KEY',
      `duplicate key ${side.describeKey(row)}, on ${unit}s ${previous.line} and ${row.line}. ` +
        'Add a column to the key, or set "duplicates" (--duplicates) to first, last or pair.',
      side.placeOf(row),
    );
  }
}
