// The sieve for unsorted input of any size. Partitioning by key hash brings the rows of a key together, and a pair
// that is alone on its key and identical is dropped.
import type { Page } from '../batch/page.js';
import { putRecord, RECORD_HEADER } from '../batch/records.js';
import { Row } from '../batch/row.js';
import { type RowTable, Scratch } from '../batch/table.js';
import { hashKey } from '../keys/compare.js';
import { isIdentical, type PairTest } from './pair-test.js';
import { DROPPED, HashPairing, KEPT, partOf, settlePair } from './pairing.js';

export class HashSieve {
  readonly #seed: number;
  readonly #left = new Row();
  readonly #right = new Row();
  readonly #pairing = new HashPairing();
  readonly #entries = new Scratch();
  readonly #partners = new Scratch();
  readonly #rows = new Scratch();

  constructor(seed: number) {
    this.#seed = seed;
  }

  /** Fills `out` with the table's records, by partition and else in order. Returns where each partition starts. */
  partition(table: RowTable, count: number, out: Page): Int32Array {
    const { offsets, keys } = table;
    const parts = this.#rows.take(table.count);
    const cuts = new Int32Array(count + 1);
    for (let index = 0, at = 0; index < table.count; index++, at += 4) {
      const part = partOf(hashKey(keys.view, offsets[at], offsets[at + 1], this.#seed), count);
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
  sift(left: RowTable, right: RowTable, test: PairTest): [Int32Array, Int32Array] {
    const leftCount = left.count;
    const partners = this.#partners
      .take(leftCount + right.count)
      .fill(DROPPED, 0, leftCount)
      .fill(KEPT, leftCount);
    this.#pairing.begin(leftCount, partners);
    this.#pairing.add(this.#entriesOf(left), 0, leftCount, 0, true);
    this.#pairing.add(this.#entriesOf(right), 0, right.count, leftCount, false);
    this.#pairing.end();
    for (let row = leftCount; row < partners.length; row++) {
      if (partners[row] === KEPT) continue;
      settlePair(
        partners,
        row,
        isIdentical(test, left.get(partners[row], this.#left), right.get(row - leftCount, this.#right)),
      );
    }
    return [listKept(partners.subarray(0, leftCount)), listKept(partners.subarray(leftCount))];
  }

  /** With another seed, as the rows of a partition share much of their first hash. */
  #entriesOf({ count, keys, offsets }: RowTable): Int32Array {
    const entries = this.#entries.take(count * 2);
    const seed = ~this.#seed;
    for (let row = 0; row < count; row++) {
      entries[row * 2] = hashKey(keys.view, offsets[row * 4], offsets[row * 4 + 1], seed);
      entries[row * 2 + 1] = row;
    }
    return entries;
  }
}

/** Turns the marks, in place, into the list of rows that are not dropped. */
function listKept(marks: Int32Array): Int32Array {
  let kept = 0;
  for (let index = 0; index < marks.length; index++) if (marks[index] !== DROPPED) marks[kept++] = index;
  return marks.subarray(0, kept);
}
