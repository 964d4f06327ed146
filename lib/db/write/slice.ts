import { RowdiffError } from '../../errors.js';
import { describeKey } from '../../keys/key.js';
import { toText } from '../../values/json.js';
import { STAGE } from '../dialect.js';
import { tablePlace } from '../find-table.js';
import type { ChangeSet } from './change-set.js';
import type { Target } from './target.js';

/** `sql` selects the key of a row that is outside the slice, if there is one. */
export async function refuseOutside({ session, settings }: Target, changes: ChangeSet, sql: string): Promise<void> {
  const { next } = await session.select(sql);
  const [key] = (await next()) ?? [];
  if (!key) return;
  const cells = key.map((value) => (value === null ? null : toText(value)));
  throw new RowdiffError(
    'OUTSIDE_SLICE',
    `the row ${describeKey(changes.keyOf(cells))} is outside the slice that "where" names. ` +
      'The table is as it was. Take the row out of the source, or widen "where" (--where).',
    { file: tablePlace(settings.table) },
  );
}

/** For a dry run: tests the slice's condition on the rows to write, as if they were the table. */
export async function foreseeOutside(target: Target, changes: ChangeSet): Promise<void> {
  const { session, settings, mapping, table, inSlice } = target;
  const { added, changed } = changes.batches;
  if (settings.where === undefined || added.count + changed.count === 0) return;
  const { syntax } = session;
  const columns = changes.columnsOf('added');
  const alias = syntax.name(table.name);
  // In a union, this gives the columns their names and collations.
  const noRows = `SELECT ${columns.map((column) => target.column(column))} FROM ${target.name} WHERE 1 = 0`;
  // The condition has been run on the table. If it fails here, it needs a column that only a write would fill.
  await session.run('SAVEPOINT rowdiff_slice');
  try {
    await session.run(`SELECT 1 FROM (${noRows}) AS ${alias} WHERE ${inSlice}`);
  } catch {
    return void (await session.run('ROLLBACK TO SAVEPOINT rowdiff_slice'));
  }
  const stage = await target.createStage(STAGE, columns, 0);
  for (const lines of [added, changed]) await session.load(stage.name, stage.columns, lines.pieces());
  const rows = `${noRows} UNION ALL SELECT ${stage.columns.map(({ name }) => name)} FROM ${stage.name}`;
  const key = mapping.keys.map(({ column }) => syntax.value(column));
  await refuseOutside(target, changes, `SELECT ${key} FROM (${rows}) AS ${alias} WHERE ${inSlice} IS NOT TRUE LIMIT 1`);
}
