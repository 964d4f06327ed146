import type { Comparer } from '../merge/comparer.js';
import type { PairTest } from '../sort/hash-sieve.js';

const PATIENCE = 32;

/**
 * The sieves' test for identical rows. It may say no to any pair, as the merge compares all that are kept.
 * So while comparing values finds nothing to drop, it tries that only now and then.
 */
export function pairTest(comparer: Comparer): PairTest {
  let misses = 0;
  return (left, right) => {
    if (comparer.sameBytes(left, right)) return true;
    if (++misses > PATIENCE && misses % PATIENCE !== 0) return false;
    try {
      if (comparer.compare(left, right, 1) > 0) return false;
    } catch {
      // The merge meets the same error, and knows its line.
      return false;
    }
    misses = 0;
    return true;
  };
}
