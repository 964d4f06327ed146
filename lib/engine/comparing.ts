import type { Row } from '../batch/row.js';
import { oneSidedColumns } from '../merge/columns.js';
import { Comparer } from '../merge/comparer.js';
import type { ChangeType } from '../values/change.js';
import { setField } from '../values/fields.js';
import type { Engine } from './engine.js';

export interface DiffStats extends Record<ChangeType, number> {
  /** For each column, the number of changed rows in which it differs. */
  columns: Record<string, number>;
  /** Compared columns that only one input has. */
  onlyBefore: string[];
  onlyAfter: string[];
}

export function emptyStats(): DiffStats {
  return { added: 0, removed: 0, changed: 0, identical: 0, columns: {}, onlyBefore: [], onlyAfter: [] };
}

/** Gets each row or pair of one type. For a changed pair, `columns` gives the names of those that differ. */
export type ChangeHandler = (
  before: Row | undefined,
  after: Row | undefined,
  occurrence: number,
  columns: () => string[],
) => void;

/** Merges two started inputs, counts what it finds in `stats`, and hands it to the handler of its type, if any. */
export async function compareInputs(
  engine: Engine,
  stats: DiffStats,
  handlers: Partial<Record<ChangeType, ChangeHandler>>,
): Promise<void> {
  const { comparison } = engine.plan;
  const comparer = new Comparer(comparison, engine.sides[0], engine.sides[1]);
  const { added, removed, changed, identical } = handlers;
  /** For each column's id its changes, and the ids in the order of their first change. */
  const counts: number[] = [];
  const changedIds: number[] = [];
  let differing = 0;
  const columns = () => comparer.changed.slice(0, differing).map(({ name }) => name);
  const { watcher } = engine.settings;
  watcher?.start(engine);
  const merging = engine.merge({
    onlyLeft(row, occurrence) {
      engine.sides[0].checkUnmatched(row);
      stats.removed++;
      watcher?.unmatched(0, row);
      removed?.(row, undefined, occurrence, columns);
    },
    onlyRight(row, occurrence) {
      engine.sides[1].checkUnmatched(row);
      stats.added++;
      watcher?.unmatched(1, row);
      added?.(undefined, row, occurrence, columns);
    },
    both(left, right, occurrence) {
      differing = comparer.sameBytes(left, right) ? 0 : comparer.compare(left, right);
      if (differing === 0) {
        stats.identical++;
        identical?.(left, right, occurrence, columns);
        return;
      }
      stats.changed++;
      for (let index = 0; index < differing; index++) {
        const { id } = comparer.changed[index];
        while (counts.length <= id) counts.push(0);
        if (counts[id]++ === 0) changedIds.push(id);
      }
      watcher?.changed(left, right, comparer.changed, differing);
      changed?.(left, right, occurrence, columns);
    },
  });
  await merging.catch(async (error) => Promise.reject(watcher ? await watcher.explain(error) : error));
  for (const id of changedIds) setField(stats.columns, comparer.names[id], counts[id]);
  stats.identical += engine.dropped;
  [stats.onlyBefore, stats.onlyAfter] = oneSidedColumns(comparison, engine.columns[0], engine.columns[1]);
  watcher?.finish(stats);
}
