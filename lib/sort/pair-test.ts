import type { Row } from '../batch/row.js';

/** The sieves' test for identical rows. It may say no to any pair, as the merge compares all that are kept. */
export interface PairTest {
  /** Whether rows with the same bytes have the same key and are identical. */
  readonly sameLayout: boolean;
  /** Whether to call `sameValues` on a pair whose bytes have not settled it. */
  isWorthReading(): boolean;
  /** True only if the keys are equal too. `areSplit` says that both rows have just come from `rowAt`. */
  sameValues(left: Row, right: Row, areSplit?: boolean): boolean;
}

export function isIdentical(test: PairTest, left: Row, right: Row): boolean {
  return (test.sameLayout && left.sameBytes(right)) || (test.isWorthReading() && test.sameValues(left, right));
}
