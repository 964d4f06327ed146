import type { Cursor } from '../batch/row.js';
import { mergeRuns } from '../sort/merge-runs.js';
import { bytesIn } from '../sort/run.js';
import { fitsIndex, IndexedSorting } from './indexed-inputs.js';
import { PartitionedSorting } from './partitioned-inputs.js';
import { knownSize, type Work } from './work.js';

/** Reads the inputs to their ends, and returns a cursor in key order for each. */
export async function sortInputs(work: Work): Promise<Cursor[]> {
  const { settings, store, scope, pool } = work;
  scope.meter.begin('reading', knownSize(work));
  const runs = await (fitsIndex(work) ? new IndexedSorting(work) : new PartitionedSorting(work)).makeRuns();
  void pool.close();
  const cursors: Cursor[] = [];
  for (const extents of runs) {
    const filled = extents.filter((extent) => bytesIn([extent]) > 0).map((extent) => [extent]);
    cursors.push(await mergeRuns(filled, settings.memory / 4 / runs.length, store, scope));
  }
  scope.meter.begin('merging', bytesIn(runs.flat()));
  return cursors;
}
