import type { Row } from '../batch/row.js';
import { compareKeys } from '../keys/compare.js';
import type { PairTest } from '../sort/pair-test.js';
import type { Comparer } from './comparer.js';

const PATIENCE = 32;

/** While reading values finds nothing to drop, it tries that only now and then. */
export class AdaptivePairTest implements PairTest {
  #misses = 0;

  constructor(
    readonly comparer: Comparer,
    readonly sameLayout: boolean,
  ) {}

  isWorthReading(): boolean {
    return ++this.#misses <= PATIENCE || this.#misses % PATIENCE === 0;
  }

  sameValues(left: Row, right: Row, areSplit = false): boolean {
    try {
      if (compareKeys(left, right) !== 0 || this.comparer.compare(left, right, 1, areSplit) > 0) return false;
    } catch {
      // The merge meets the same error, and knows its line.
      return false;
    }
    this.#misses = 0;
    return true;
  }
}
