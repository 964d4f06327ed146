// Walks a block of each sorted input, and drops the identical pairs whose keys lie strictly between their
// neighbours' on both sides. All else is kept, so the merge still meets every duplicate and every row out of order,
// beside the row before it. The blocks need not cover the same keys; where they do not, less is dropped.
import type { Page } from '../batch/page.js';
import { appendRecord } from '../batch/records.js';
import { Row } from '../batch/row.js';
import type { Scanner } from '../formats/scanner.js';
import { compareKeys } from '../keys/compare.js';
import { isIdentical, type PairTest } from './pair-test.js';

/** One side's walk through an opened block. */
export class Lane {
  head = new Row();
  last = new Row();
  hasHead: boolean;
  /** Whether `head` is known to have a greater key than the row before it. */
  rises = false;

  constructor(
    readonly scanner: Scanner,
    readonly kept: Page,
  ) {
    this.hasHead = scanner.next(this.head);
  }

  advance(): void {
    this.#swap();
    this.hasHead = this.scanner.next(this.head);
    this.rises = this.hasHead && compareKeys(this.last, this.head) < 0;
  }

  /** Advances without scanning, if the next row has the bytes of the leader's head. Their last keys must be equal. */
  follow(leader: Lane): boolean {
    if (!leader.hasHead || !this.scanner.follow(leader.scanner, leader.head, this.last)) return false;
    this.#swap();
    this.rises = leader.rises;
    return true;
  }

  keepHead(): void {
    appendRecord(this.head, this.kept);
    this.advance();
  }

  keepRest(): void {
    const { scanner, head, kept } = this;
    for (; this.hasHead; this.hasHead = scanner.next(head)) appendRecord(head, kept);
  }

  #swap(): void {
    const { head } = this;
    this.head = this.last;
    this.last = head;
  }
}

/** Returns the number of pairs dropped. */
export function siftSorted(left: Lane, right: Lane, test: PairTest): number {
  const { sameLayout } = test;
  let dropped = 0;
  let twins = false;
  while (left.hasHead && right.hasHead) {
    const order = twins ? 0 : compareKeys(left.head, right.head);
    if (order !== 0) {
      (order < 0 ? left : right).keepHead();
      continue;
    }
    const mayDrop = left.rises && right.rises && (twins || isIdentical(test, left.head, right.head));
    left.advance();
    twins = sameLayout && right.follow(left);
    if (!twins) right.advance();
    if (mayDrop && left.rises && right.rises) {
      dropped++;
    } else {
      appendRecord(left.last, left.kept);
      appendRecord(right.last, right.kept);
    }
  }
  left.keepRest();
  right.keepRest();
  return dropped;
}
