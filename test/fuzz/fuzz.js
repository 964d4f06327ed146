import fc from 'fast-check';
import { test } from 'vitest';

/** With ROWDIFF_FUZZ_SECONDS, each target runs for that long, from a new seed unless ROWDIFF_SEED gives one. */
const seconds = Number(process.env.ROWDIFF_FUZZ_SECONDS ?? 0);
const seed = Number(process.env.ROWDIFF_SEED ?? (seconds ? Date.now() % 2 ** 31 : 1));

/** A test that `check` passes for generated values: `quickRuns` of them, or as many as there is time for. */
export function fuzz(name, arbitrary, quickRuns, check) {
  test(name, { timeout: (seconds + 120) * 1000 }, async () => {
    const end = Date.now() + seconds * 1000;
    const property = fc.asyncProperty(arbitrary, async (value) => void (await check(value)));
    let rounds = 0;
    do await fc.assert(property, { seed: seed + rounds++, numRuns: quickRuns });
    while (Date.now() < end);
    if (seconds) console.log(`${rounds * quickRuns} cases from seed ${seed}: ${name}`);
  });
}

/** The rows of a stream, or the code and line of its error. */
export const outcomeOf = (rows) =>
  rows.toArray().catch((error) => {
    if (error.name !== 'RowdiffError') throw error;
    return { code: error.code, line: error.line };
  });
