import { RowdiffError } from '../../errors.js';
import type { Scope } from '../../scope.js';
import { SpillQueue } from '../../spill/queue.js';
import { type Fields, getField, setField } from '../../values/fields.js';
import type { Cell, Column } from '../column.js';
import { tablePlace } from '../find-table.js';
import { encodeLine } from '../lines.js';
import { decodeValue } from '../values/decode.js';
import type { Lines } from './culprit.js';
import type { Constant, Mapping } from './mapping.js';
import type { DeleteLimit, WriteSettings, WriteType } from './options.js';

const PLANNED_OF_EACH = 10;

/** One change that a dry run would write. Values are spelled as the table would get them. */
export interface PlannedChange {
  type: WriteType;
  key: Fields;
  /** For a changed row of `sync`, each column that differs. */
  columns?: Record<string, { before: Cell; after: Cell }>;
}

/** The first three counts are of rows that were written, or that a dry run would write. */
export interface SyncStats extends Record<WriteType, number> {
  identical: number;
  /** Changes that `only` left out. */
  skipped: number;
  /** For each column of the table, the number of changed rows in which it differs, where that is known. */
  columns: Record<string, number>;
  /** After a dry run, the first few changes of each type. */
  plan?: PlannedChange[];
}

export function emptySyncStats(): SyncStats {
  return { added: 0, removed: 0, changed: 0, identical: 0, skipped: 0, columns: {} };
}

/** The rows of one type of change. A line holds the key, then any values, then the constants. */
interface Batch extends Lines {
  queue: SpillQueue;
  constants: Constant[];
  /** Each pattern of nulls that the keys have, as in "01" where the second of two parts is null. */
  nullPatterns: Set<string>;
}

/** All that is to be written. It is complete before the first write. */
export class ChangeSet {
  readonly batches: Record<WriteType, Batch>;
  readonly stats: SyncStats;
  readonly #mapping: Mapping;
  readonly #settings: WriteSettings;
  readonly #noNulls: string;

  constructor(mapping: Mapping, settings: WriteSettings, stats: SyncStats, scope: Scope) {
    const { constants, mark, keys } = mapping;
    const batch = (constants: Constant[]): Batch => {
      const queue = SpillQueue.within(scope, 0, settings.tempDir);
      function* pieces() {
        for (const page of queue) {
          yield page.used().toString();
          // A closed queue would pass for one that has ended.
          scope.check();
        }
      }
      return { queue, count: 0, pieces, constants, nullPatterns: new Set() };
    };
    this.batches = {
      added: batch(constants),
      changed: batch(constants),
      removed: batch(mark ? [...constants, mark] : []),
    };
    this.stats = stats;
    if (settings.dryRun) stats.plan = [];
    this.#mapping = mapping;
    this.#settings = settings;
    this.#noNulls = '0'.repeat(keys.length);
  }

  /** Says whether a change is to be added. If not, it is counted as skipped. */
  takes(type: WriteType): boolean {
    if (this.#settings.only.has(type)) return true;
    this.stats.skipped++;
    return false;
  }

  /** Takes over `cells`: the key, and then the values unless the row is removed. `differing` names table columns. */
  add(type: WriteType, cells: Cell[], differing?: readonly string[], details?: () => PlannedChange['columns']): void {
    const { stats } = this;
    stats[type]++;
    for (const name of differing ?? []) setField(stats.columns, name, Number(getField(stats.columns, name) ?? 0) + 1);
    if (stats.plan) {
      if (stats[type] <= PLANNED_OF_EACH)
        stats.plan.push({ type, key: this.keyOf(cells), ...(details && { columns: details() }) });
      // A dry run needs its rows only to see that they are in the slice.
      if (this.#settings.where === undefined) return;
    }
    const batch = this.batches[type];
    batch.nullPatterns.add(this.#nullPattern(cells));
    for (const { cell } of batch.constants) cells.push(cell);
    batch.queue.append(encodeLine(cells));
    batch.count++;
  }

  #nullPattern(cells: readonly Cell[]): string {
    const firstNull = cells.indexOf(null);
    if (firstNull < 0 || firstNull >= this.#noNulls.length) return this.#noNulls;
    return this.#mapping.keys.map((_, part) => Number(cells[part] === null)).join('');
  }

  /** The table's column for each cell of a line. */
  columnsOf(type: WriteType): Column[] {
    const { keys, values } = this.#mapping;
    const fields = [...keys, ...(type === 'removed' ? [] : values), ...this.batches[type].constants];
    return fields.map(({ column }) => column);
  }

  keyOf(cells: readonly Cell[]): Fields {
    return Object.fromEntries(
      this.#mapping.keys.map(({ column }, part) => [column.name, decodeValue(column.kind, cells[part])]),
    );
  }

  /** `rows` is the size of the table, or of its slice. */
  checkDeletes({ amount, isPercent }: DeleteLimit, rows: number): void {
    const { removed } = this.stats;
    if (isPercent ? removed * 100 <= amount * rows : removed <= amount) return;
    throw new RowdiffError(
      'TOO_MANY_DELETES',
      `${removed} of its ${rows} rows would be deleted, and the limit is ${amount}${isPercent ? '%' : ''}. Nothing was written. ` +
        'Check the source and the key, or raise "maxDeletes" (--max-deletes).',
      { file: tablePlace(this.#settings.table) },
    );
  }
}
