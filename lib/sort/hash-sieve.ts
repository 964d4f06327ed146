// Most rows of two versions of a table are the same, and need no sorting. Partitioning by key hash brings them
// together; a pair that is alone on its key and identical is counted and dropped.
import type { Page } from '../batch/page.js';
import { putRecord, RECORD_HEADER } from '../batch/records.js';
import { Row } from '../batch/row.js';
import { type RowTable, Scratch } from '../batch/table.js';
import { compareEncoded, hashKey } from '../keys/compare.js';

const NONE = -1;
const CROWDED = -2;
const DROPPED = -3;

export type PairTest = (left: Row, right: Row) => boolean;

export class HashSieve {
  readonly #seed: number;
  readonly #left = new Row();
  readonly #right = new Row();
  readonly #parts = new Scratch();
  readonly #slots = new Scratch();
  readonly #leftMarks = new Scratch();
  readonly #rightMarks = new Scratch();

  constructor(seed: number) {
    this.#seed = seed;
  }

  /** Fills `out` with the table's records, by partition and else in order. Returns where each partition starts. */
  partition(table: RowTable, count: number, out: Page): Int32Array {
    const { offsets, keys } = table;
    const parts = this.#parts.take(table.count);
    const cuts = new Int32Array(count + 1);
    for (let index = 0, at = 0; index < table.count; index++, at += 4) {
      // The high bits choose the partition, and the low bits the slot in `sift`.
      const part = ((hashKey(keys.view, offsets[at], offsets[at + 1], this.#seed) >>> 20) * count) >>> 12;
      parts[index] = part;
      cuts[part + 1] += RECORD_HEADER + offsets[at + 1] - offsets[at] + offsets[at + 3] - offsets[at + 2];
    }
    for (let part = 0; part < count; part++) cuts[part + 1] += cuts[part];
    out.length = 0;
    out.reserve(cuts[count]);
    out.length = cuts[count];
    const ends = cuts.slice();
    for (let index = 0; index < table.count; index++) {
      ends[parts[index]] = putRecord(table.get(index, this.#left), out, ends[parts[index]]);
    }
    return cuts;
  }

  /** The rows of each table that are not dropped, in order. They are valid until the next call. */
  sift(left: RowTable, right: RowTable, identical: PairTest): [Int32Array, Int32Array] {
    const slots = this.#slots.take(4 << (32 - Math.clz32(left.count))).fill(NONE);
    // For the first row of each key on the left: its one partner, NONE, or CROWDED if the key has more rows.
    const partners = this.#leftMarks.take(left.count).fill(NONE);
    const rightMarks = this.#rightMarks.take(right.count).fill(NONE);
    for (let index = 0; index < left.count; index++) {
      const slot = this.#find(slots, left, left, index);
      if (slots[slot] === NONE) slots[slot] = index;
      else partners[slots[slot]] = CROWDED;
    }
    for (let index = 0; index < right.count; index++) {
      const match = slots[this.#find(slots, left, right, index)];
      if (match !== NONE) partners[match] = partners[match] === NONE ? index : CROWDED;
    }
    for (let index = 0; index < left.count; index++) {
      const partner = partners[index];
      if (partner >= 0 && identical(left.get(index, this.#left), right.get(partner, this.#right))) {
        partners[index] = rightMarks[partner] = DROPPED;
      }
    }
    return [listKept(partners), listKept(rightMarks)];
  }

  /** The slot that holds the key of a row of `table`, or else the free one for it. The next holds its hash. */
  #find(slots: Int32Array, left: RowTable, table: RowTable, index: number): number {
    const { view } = table.keys;
    const start = table.offsets[index * 4];
    const end = table.offsets[index * 4 + 1];
    const hash = hashKey(view, start, end, this.#seed);
    const mask = slots.length - 2;
    for (let slot = (hash << 1) & mask; ; slot = (slot + 2) & mask) {
      const holder = slots[slot];
      if (holder === NONE) {
        slots[slot + 1] = hash;
        return slot;
      }
      if (
        slots[slot + 1] === hash &&
        compareEncoded(view, start, end - start, left.keys.view, left.offsets[holder * 4]) === 0
      ) {
        return slot;
      }
    }
  }
}

/** Turns the marks, in place, into the list of rows that are not dropped. */
function listKept(marks: Int32Array): Int32Array {
  let kept = 0;
  for (let index = 0; index < marks.length; index++) if (marks[index] !== DROPPED) marks[kept++] = index;
  return marks.subarray(0, kept);
}
