import { emptySyncStats, type SyncStats } from '../lib/db/write/change-set.js';
import { checkTarget, type TargetOptions } from '../lib/db/write/options.js';
import type { CompareOptions } from '../lib/engine/options/options.js';
import { checkOptions } from '../lib/engine/options/settings.js';
import { badOption } from '../lib/errors.js';
import type { KeySpec } from '../lib/keys/spec.js';
import type { Progress } from '../lib/progress.js';
import { Operator } from '../lib/streams/operator.js';
import { readRows } from '../lib/streams/read-rows.js';
import type { Rows, StreamOptions } from '../lib/streams/stream-options.js';
import type { Fields } from '../lib/values/fields.js';

export interface SyncOptions<Row = Fields>
  extends TargetOptions,
    Omit<CompareOptions, 'duplicates' | 'equalNull' | 'sorted' | 'sharedColumns' | 'codec'>,
    Omit<StreamOptions<'source'>, 'table' | 'query'> {
  /** Rows, or the path of a file. For a table or a query, give `readRows(url, { table })`. */
  source: Rows<Row> | string;
  /** What to do when a key repeats in the source. Default `error`. */
  duplicates?: 'error' | 'first' | 'last';
  /** Gets what an operator emits as `progress`. */
  onProgress?(progress: Progress): void;
}

/** Inserts, updates and deletes, in one transaction, until a table equals its source. */
export async function sync<Row extends object = Fields>(options: SyncOptions<Row>): Promise<SyncStats> {
  const write = checkTarget(options ?? {});
  const { source, table: _, duplicates = 'error', ...rest } = options;
  if (source === undefined) throw badOption('sync needs a "source": rows, a stream, or the path of a file.');
  const settingsFor = (key?: KeySpec) =>
    checkOptions(
      { ...rest, key, duplicates, tolerance: key ? rest.tolerance : undefined, sorted: false, sharedColumns: false },
      ['error', 'first', 'last'],
    );
  const isPath = typeof source === 'string';
  const stats = emptySyncStats();
  const operator = new Operator({
    inputs: { source: isPath ? readRows(source, rest as object) : source },
    outputs: ['output'],
    options: isPath ? { ...rest, format: undefined } : rest,
    settings: settingsFor(options.key),
    async run([opened], _outputs, scope) {
      const { syncTable } = await import('../lib/engine/sync/sync-table.js');
      await syncTable(opened, write, settingsFor, stats, scope);
    },
  });
  if (options.onProgress) operator.on('progress', options.onProgress);
  await operator.toArray();
  return stats;
}
