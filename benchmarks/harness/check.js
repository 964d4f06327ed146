import { Digest } from './digest.js';

const truths = new WeakMap();

/**
 * Throws unless `read(emit)` emits exactly the `expected` records, in their order if `ordered`. All contenders of a job
 * are held to the same truth, so they also agree with each other. `expected` is iterated once, and then remembered.
 */
export async function check(read, expected, ordered) {
  const found = new Digest();
  await read(found.add);
  const truth = digestOnce(expected);
  if (found.count !== truth.count) throw new Error(`wrong result: ${found.count} rows, expected ${truth.count}`);
  if (found.inAnyOrder !== truth.inAnyOrder)
    throw new Error('wrong result: the right number of rows, but other contents');
  if (ordered && found.inOrder !== truth.inOrder) throw new Error('wrong result: the right rows, but not in order');
}

function digestOnce(records) {
  if (!truths.has(records)) {
    const digest = new Digest();
    for (const record of records) digest.add(record);
    truths.set(records, digest);
  }
  return truths.get(records);
}
