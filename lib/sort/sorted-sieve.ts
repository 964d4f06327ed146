// Walks a block of each sorted input, and drops the identical pairs whose keys lie strictly between their
// neighbours' on both sides. All else is kept, so the merge still meets every duplicate and every row out of order,
// beside the row before it. The blocks need not cover the same keys; where they do not, less is dropped.
import { commonLength, type Page } from '../batch/page.js';
import { appendRecord } from '../batch/records.js';
import { Row } from '../batch/row.js';
import type { RowTable } from '../batch/table.js';
import type { Scanner } from '../formats/scanner.js';
import { compareEncoded, compareKeys } from '../keys/compare.js';
import { isIdentical, type PairTest } from './pair-test.js';

/** Past this, rows are scanned ahead in ever larger numbers, which is cheaper than one by one. */
const MISSES_ALLOWED = 4;

/** One side's walk through an opened block. */
export class Lane {
  head = new Row();
  last = new Row();
  hasHead: boolean;
  /** Whether `head` is known to have a greater key than the row before it. */
  rises = false;
  /** How often in a row there was nothing to follow. */
  #misses = 0;

  constructor(
    readonly scanner: Scanner,
    readonly kept: Page,
  ) {
    this.hasHead = scanner.next(this.head, 1);
  }

  advance(): void {
    this.#swap();
    this.hasHead = this.scanner.next(this.head, 1);
    this.rises = this.hasHead && compareKeys(this.last, this.head) < 0;
  }

  /** Goes so many rows on, which have been scanned and are known to rise. */
  skip(count: number): void {
    this.scanner.taken += count - 1;
    this.scanner.next(this.head);
  }

  /**
   * Goes on, without scanning, for as long as the bytes are those of the leader's rising rows, from its head on.
   * Returns the number of rows, of which the last is then the head. The keys before them must be equal.
   */
  follow(leader: Lane): number {
    const { scanner } = this;
    const { table, taken } = leader.scanner;
    if (!leader.rises || scanner.taken < scanner.table.count || !scanner.mayFollow(leader.scanner)) return 0;
    const { offsets, lines } = table;
    const first = taken - 1;
    const from = leader.head.start;
    const most = Math.min(scanner.validEnd - scanner.position, leader.scanner.validEnd - from);
    const same = commonLength(table.page, from, scanner.table.page, scanner.position, most);
    const end = endOfRising(table, first, from + same);
    this.#misses = end === first ? this.#misses + 1 : 0;
    if (this.#misses > MISSES_ALLOWED) scanner.scan(this.#misses * this.#misses);
    if (end === first) return 0;
    const shift = scanner.position - from;
    this.#swap();
    const head = table.get(end - 1, this.head);
    head.page = scanner.table.page;
    head.start += shift;
    head.end += shift;
    head.line += scanner.line - lines[first];
    scanner.position = offsets[end * 4 + 2] + shift;
    scanner.line += lines[end] - lines[first];
    this.rises = true;
    return end - first;
  }

  keepHead(): void {
    appendRecord(this.head, this.kept);
    this.advance();
  }

  keepRest(): void {
    const { scanner, head, kept } = this;
    for (scanner.scan(); this.hasHead; this.hasHead = scanner.next(head)) appendRecord(head, kept);
  }

  #swap(): void {
    const { head } = this;
    this.head = this.last;
    this.last = head;
  }
}

/** The end of the rows from `first` that rise, and are followed by a row that starts by `limit`. */
function endOfRising({ offsets, keys, count }: RowTable, first: number, limit: number): number {
  const { view } = keys;
  let row = first | 0;
  for (let at = row << 2; ((row + 1) | 0) < count && offsets[(at + 6) | 0] <= limit; at = (at + 4) | 0) {
    const keyStart = offsets[at];
    if (
      row > first &&
      compareEncoded(view, keyStart, (offsets[at | 1] - keyStart) | 0, view, offsets[(at - 4) | 0]) <= 0
    )
      break;
    row = (row + 1) | 0;
  }
  return row;
}

/** Returns the number of pairs dropped. */
export function siftSorted(left: Lane, right: Lane, test: PairTest): number {
  const { sameLayout } = test;
  let dropped = 0;
  left.scanner.scan();
  if (!sameLayout) right.scanner.scan();
  while (left.hasHead && right.hasHead) {
    const order = compareKeys(left.head, right.head);
    if (order !== 0) {
      (order < 0 ? left : right).keepHead();
      continue;
    }
    const mayDrop = left.rises && right.rises && isIdentical(test, left.head, right.head);
    left.advance();
    const twins = sameLayout ? right.follow(left) : 0;
    if (twins === 0) right.advance();
    if (mayDrop && left.rises && right.rises) {
      dropped++;
    } else {
      appendRecord(left.last, left.kept);
      appendRecord(right.last, right.kept);
    }
    if (twins > 1) {
      left.skip(twins - 1);
      dropped += twins - 1;
    }
  }
  left.keepRest();
  right.keepRest();
  return dropped;
}
