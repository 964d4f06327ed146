import { Page } from './page.js';
import type { Row } from './row.js';

/** So many rows fit the processor's nearest cache. */
export const FETCHED_AHEAD = 64;

/** Random access to the rows of one page. It holds offsets only, and is valid while the page is. */
export class RowTable {
  count = 0;
  keys = Page.allocate(0);
  page = this.keys;
  /** Four numbers a row: the start and end of its key, then of its bytes. */
  offsets = new Int32Array(4 * 64);
  lines = new Float64Array(64);
  /** Keeps the compiler from removing the reads of `fetch`. */
  fetched = 0;

  /** Every row must lie on the pages of the first. */
  add(row: Row): void {
    const index = this.count;
    if (index === 0) ({ keys: this.keys, page: this.page } = row);
    this.reserve(1);
    this.count++;
    const { offsets } = this;
    offsets[index * 4] = row.keyStart;
    offsets[index * 4 + 1] = row.keyEnd;
    offsets[index * 4 + 2] = row.start;
    offsets[index * 4 + 3] = row.end;
    this.lines[index] = row.line;
  }

  /** Adds a row that has no key yet, for which there must be room. */
  push(start: number, end: number, line: number): void {
    const index = this.count;
    this.count = (index + 1) | 0;
    this.offsets[(index << 2) | 2] = start;
    this.offsets[(index << 2) | 3] = end;
    this.lines[index] = line;
  }

  /** Makes room for `extra` more rows. */
  reserve(extra: number): void {
    while (this.count + extra > this.lines.length) this.#grow();
  }

  /** Points `row` at a row of the table, and returns it. */
  get(index: number, row: Row): Row {
    const { offsets } = this;
    row.moveTo(this.keys, this.page);
    row.keyStart = offsets[index * 4];
    row.keyEnd = offsets[index * 4 + 1];
    row.start = offsets[index * 4 + 2];
    row.end = offsets[index * 4 + 3];
    row.line = this.lines[index];
    row.value = undefined;
    return row;
  }

  /**
   * Brings the next few rows of a list into the processor's cache. Asking for many at once makes the waits for memory
   * overlap. Returns the end of those fetched.
   */
  fetch(order: Int32Array, from: number): number {
    const { offsets, lines } = this;
    const { bytes } = this.page;
    const keys = this.keys.bytes;
    const to = Math.min(from + FETCHED_AHEAD, order.length);
    let seen = 0;
    for (let index = from; index < to; index++) {
      const row = order[index];
      const start = offsets[(row << 2) | 2];
      const end = offsets[(row << 2) | 3];
      seen |= keys[offsets[row << 2]] | bytes[start] | bytes[(start + end) >>> 1] | bytes[end] | lines[row];
    }
    this.fetched = seen;
    return to;
  }

  #grow(): void {
    const offsets = new Int32Array(this.offsets.length * 2);
    const lines = new Float64Array(this.lines.length * 2);
    offsets.set(this.offsets);
    lines.set(this.lines);
    this.offsets = offsets;
    this.lines = lines;
  }
}

/** A reusable array of integers, for work that would otherwise allocate one for each batch. */
export class Scratch {
  #array = new Int32Array(0);

  /** Holds whatever its last use left. */
  take(length: number): Int32Array {
    if (length > this.#array.length) this.#array = new Int32Array(Math.ceil(length * 1.25));
    return this.#array.subarray(0, length);
  }

  /** Holds 0, 1, 2, ... */
  count(length: number): Int32Array {
    const numbers = this.take(length);
    for (let number = 0; number < length; number++) numbers[number] = number;
    return numbers;
  }
}
