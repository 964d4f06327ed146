import type { Cursor } from '../batch/row.js';
import { openRuns, reduceRuns } from '../sort/merge-runs.js';
import { bytesIn, type Run } from '../sort/run.js';
import { fitsIndex, IndexedSorting } from './indexed-inputs.js';
import { MergedFeed } from './merged-feed.js';
import { PartitionedSorting } from './partitioned-inputs.js';
import { knownSize, type Work } from './work.js';

/** Fewer rows are merged sooner than another thread would have compiled the code for it. */
const THREADS_FROM_BATCHES = 32;

/** Reads the inputs to their ends, and returns a cursor in key order for each. */
export async function sortInputs(work: Work): Promise<Cursor[]> {
  const { settings, store, scope, pool } = work;
  scope.meter.begin('reading', knownSize(work));
  const made = await (fitsIndex(work) ? new IndexedSorting(work) : new PartitionedSorting(work)).makeRuns();
  const sides: Run[][] = [];
  for (const extents of made) {
    const runs = extents.filter((extent) => bytesIn([extent]) > 0).map((extent) => [extent]);
    sides.push(await reduceRuns(runs, settings.memory / 4 / made.length, store, scope));
  }
  const bytes = bytesIn(made.flat());
  scope.meter.begin('merging', bytes);
  const threads = bytes >= THREADS_FROM_BATCHES * settings.batchSize ? pool.pinned() : [];
  if (threads.length > 0)
    return sides.map((runs, side) => new MergedFeed(work, side, runs, threads[side % threads.length]));
  void pool.close();
  return sides.map((runs) => openRuns(runs, store, scope.meter));
}
