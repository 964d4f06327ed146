import { type Cursor, ROW } from '../batch/row.js';
import type { Meter } from '../progress.js';
import type { Scope } from '../scope.js';
import type { Store } from '../spill/store.js';
import { MergedCursor } from './merged-cursor.js';
import { bytesIn, type Run, RunCursor, RunWriter, readingCost } from './run.js';

const ROWS_PER_SLICE = 1024;

/** One cursor over sorted runs. */
export function openRuns(runs: Run[], store: Pick<Store, 'file'>, meter?: Meter): Cursor {
  return new MergedCursor(runs.map((run) => new RunCursor(run, store, meter)));
}

/** Merges runs in passes, for as long as reading them all at once would take more than `memory`. */
export async function reduceRuns(given: Run[], memory: number, store: Store, scope: Scope): Promise<Run[]> {
  const writer = new RunWriter(store, Math.min(memory / 4, 2 ** 20));
  let groups = groupRuns(given, memory);
  while (groups.length > 1) {
    const longer: Run[] = [];
    scope.meter.begin('sorting', bytesIn(given.flat()));
    for (const group of groups) {
      const cursor = openRuns(group, store, scope.meter);
      for (let count = 1; cursor.advance() === ROW; count++) {
        writer.add(cursor.row);
        if (count % ROWS_PER_SLICE === 0) await scope.breathe();
      }
      longer.push(writer.finish(true));
      await scope.breathe();
    }
    groups = groupRuns(longer, memory);
  }
  return groups[0];
}

/** Only neighbours are merged, which keeps the sort stable. */
function groupRuns(runs: Run[], memory: number): Run[][] {
  const groups: Run[][] = [[]];
  let used = 0;
  for (const run of runs) {
    const cost = readingCost(run);
    if (used + cost > memory && groups[groups.length - 1].length >= 2) {
      groups.push([]);
      used = 0;
    }
    groups[groups.length - 1].push(run);
    used += cost;
  }
  return groups;
}
