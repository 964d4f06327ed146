import fc from 'fast-check';

/** Set ROWDIFF_SEED and ROWDIFF_EFFORT (a multiplier of the runs) to search further than the usual tests do. */
const seed = Number(process.env.ROWDIFF_SEED ?? 1);
const effort = Number(process.env.ROWDIFF_EFFORT ?? 1);

export function forAll(arbitrary, numRuns, check) {
  const property = fc.asyncProperty(arbitrary, async (value) => void (await check(value)));
  return fc.assert(property, { seed, numRuns: numRuns * effort });
}

export const textOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((chosen) => chosen.join(''));

export const chunkSizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 10, max: 400 })), {
  minLength: 1,
  maxLength: 4,
});
