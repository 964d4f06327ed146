// The sieve for unsorted files of moderate size, which needs no temporary file. A first reading notes each row's
// key hash and position. Rows are paired by hash, and then compared where they lie: the right file is read again
// for each window of the left. Identical pairs are dropped, and a last reading takes out the other rows.
import { type Page, sameText } from '../batch/page.js';
import { Row } from '../batch/row.js';
import { FETCHED_AHEAD, type RowTable, Scratch } from '../batch/table.js';
import type { Scanner } from '../formats/scanner.js';
import { hashKey } from '../keys/compare.js';
import type { PairTest } from './pair-test.js';
import { DROPPED, HashPairing, partOf, settlePair } from './pairing.js';
import type { Stretch } from './stretch.js';

/** The rows of both files, numbered through, the left's first. Plain data, in shared memory. */
export interface FileIndex {
  /** Where each row starts in its file. */
  starts: Int32Array;
  lines: Int32Array;
  /** As HashPairing has them. */
  partners: Int32Array;
}

/** Two numbers a row, as HashPairing takes them. Within a stretch, rows are in the order of their parts. */
export interface Hashed {
  entries: Int32Array;
  /** For each side, each stretch's first row, and where among its rows each part starts. */
  stretches: { firstRow: number; cuts: Int32Array }[][];
}

/** Rows are paired in so many rounds, each small enough for the processor's cache. */
export const HASH_PARTS = 256;
export const INDEX_BYTES_PER_ROW = 20;

/** A stretch in memory, with a scanner that is open on it. */
export interface Loaded {
  stretch: Stretch;
  page: Page;
  scanner: Scanner;
}

export class IndexSieve {
  /** Keeps the compiler from removing the reads that fetch ahead. */
  fetched = 0;
  readonly #seed: number;
  readonly #pairing = new HashPairing();
  readonly #rows = new Scratch();
  readonly #starts = new Scratch();
  readonly #left = new Row();
  readonly #right = new Row();

  constructor(seed: number) {
    this.#seed = seed;
  }

  /** Fills `out` with the table's share of `entries`, then of `starts`, then of `lines`. Returns its cuts. */
  describe(table: RowTable, position: number, out: Int32Array): Int32Array {
    const { count, offsets, lines, keys } = table;
    const hashes = this.#rows.take(count);
    const cuts = new Int32Array(HASH_PARTS + 1);
    for (let row = 0; row < count; row++) {
      hashes[row] = hashKey(keys.view, offsets[row * 4], offsets[row * 4 + 1], this.#seed);
      cuts[partOf(hashes[row], HASH_PARTS) + 1]++;
      out[count * 2 + row] = position + offsets[row * 4 + 2];
      out[count * 3 + row] = lines[row];
    }
    for (let part = 0; part < HASH_PARTS; part++) cuts[part + 1] += cuts[part];
    const ends = cuts.slice();
    for (let row = 0; row < count; row++) {
      const at = ends[partOf(hashes[row], HASH_PARTS)]++ * 2;
      out[at] = hashes[row];
      out[at + 1] = row;
    }
    return cuts;
  }

  /** Pairs the rows whose hashes fall in some parts. */
  pair({ partners }: FileIndex, { entries, stretches }: Hashed, firstPart: number, endPart: number): void {
    const pairing = this.#pairing;
    for (let part = firstPart; part < endPart; part++) {
      pairing.begin(
        stretches[0].reduce((lefts, { cuts }) => lefts + cuts[part + 1] - cuts[part], 0),
        partners,
      );
      for (const side of [0, 1]) {
        for (const { firstRow, cuts } of stretches[side]) {
          pairing.add(entries, firstRow + cuts[part], firstRow + cuts[part + 1], firstRow, side === 0);
        }
      }
      pairing.end();
    }
  }

  /** Drops the identical pairs that have a row in each stretch, and returns their number. */
  drop(index: FileIndex, left: Loaded, right: Loaded, test: PairTest): number {
    const { partners, starts } = index;
    const rows = this.#rowsPairedWith(left.stretch, right.stretch, partners);
    const leftStarts = this.#starts.take(rows.length);
    for (let pair = 0; pair < rows.length; pair++)
      leftStarts[pair] = starts[partners[rows[pair]]] - left.stretch.position;
    const { position, endRow } = right.stretch;
    let dropped = 0;
    for (let pair = 0; pair < rows.length; pair++) {
      if (pair % FETCHED_AHEAD === 0) this.#fetch(left.page, leftStarts, pair);
      const row = rows[pair];
      const leftStart = leftStarts[pair];
      const start = starts[row] - position;
      // With its line end, so that the left row cannot be longer.
      const length = (row + 1 < endRow ? starts[row + 1] - position : right.page.length) - start;
      const isIdentical =
        (test.sameLayout &&
          leftStart + length <= left.page.length &&
          sameText(left.page, leftStart, right.page, start, length)) ||
        (test.isWorthReading() &&
          left.scanner.rowAt(leftStart, this.#left) &&
          right.scanner.rowAt(start, this.#right) &&
          test.sameValues(this.#left, this.#right, true));
      settlePair(partners, row, isIdentical);
      if (isIdentical) dropped++;
    }
    return dropped;
  }

  #rowsPairedWith(
    { firstRow: low, endRow: high }: Stretch,
    { firstRow, endRow }: Stretch,
    partners: Int32Array,
  ): Int32Array {
    const rows = this.#rows.take(endRow - firstRow);
    let count = 0;
    for (let row = firstRow; row < endRow; row++) {
      rows[count] = row;
      count += (~(partners[row] - low) & (partners[row] - high)) >>> 31;
    }
    return rows.subarray(0, count);
  }

  /** The left rows lie anywhere in a large window. See `RowTable.fetch`. */
  #fetch({ bytes, length }: Page, starts: Int32Array, from: number): void {
    let seen = 0;
    for (let pair = from, end = Math.min(from + FETCHED_AHEAD, starts.length); pair < end; pair++) {
      const start = starts[pair];
      seen |= bytes[start] | bytes[Math.min(start + 56, length)] | bytes[Math.min(start + 112, length)];
    }
    this.fetched = seen;
  }
}

/** Adds the rows that were not dropped to the table. */
export function takeKept({ partners, starts, lines }: FileIndex, { stretch, scanner }: Loaded, table: RowTable): void {
  const row = new Row();
  for (let number = stretch.firstRow; number < stretch.endRow; number++) {
    if (partners[number] === DROPPED || !scanner.rowAt(starts[number] - stretch.position, row)) continue;
    row.line = lines[number] - stretch.firstLine;
    table.add(row);
  }
}
