import { RowdiffError } from '../../errors.js';
import { describeKey } from '../../keys/key.js';
import { toText } from '../../values/json.js';
import type { Column } from '../column.js';
import { STAGE } from '../dialect.js';
import { driverMessage } from '../failures.js';
import { tablePlace } from '../find-table.js';
import { decodeCells } from '../lines.js';
import type { ChangeSet } from './change-set.js';
import { type Fault, type Write, WrongCount, writeOrBlame } from './culprit.js';
import type { WriteType } from './options.js';
import { Statements } from './statements.js';
import type { Target } from './target.js';

const VERBS = { removed: 'deleted', changed: 'updated', added: 'inserted' };

/** Deletes, updates and inserts, in that order so that a unique value can pass to another row. Then commits. */
export async function applyChanges(target: Target, changes: ChangeSet): Promise<void> {
  const { session, mapping, settings } = target;
  if (settings.dryRun) return;
  for (const type of ['removed', 'changed', 'added'] as const) {
    const { spool, constants } = changes.batches[type];
    if (spool.count === 0) continue;
    const columns = [...mapping.keys, ...(type === 'removed' ? [] : mapping.values), ...constants].map(
      ({ column }) => column,
    );
    const isPlainInsert =
      type === 'added' && !mapping.mark && settings.where === undefined && !columns.some(({ generated }) => generated);
    const stage = isPlainInsert ? undefined : await target.createStage(STAGE, columns, mapping.keys.length);
    const write: Write = async (pieces, count) => {
      if (stage) await session.run(`DELETE FROM ${stage.name}`);
      let matched = await session.load(stage?.name ?? target.name, stage?.columns ?? columns, pieces);
      if (stage) {
        const analyze = session.syntax.analyzeStage?.(
          stage.name,
          stage.columns.slice(0, mapping.keys.length).map(({ name }) => name),
        );
        if (analyze) await session.run(analyze);
        matched = await writeStaged(target, changes, type, new Statements(target, stage, columns));
      }
      if (matched !== count) throw new WrongCount(matched);
    };
    const fault = await writeOrBlame(session, spool, write);
    if (fault) throw describeFault(target, changes, type, fault);
    await stage?.drop();
    if (type === 'added') await session.advanceSequences?.(target.table, columns);
  }
  await target.commit();
}

/** Returns the number of rows that were matched. */
async function writeStaged(
  target: Target,
  changes: ChangeSet,
  type: WriteType,
  statements: Statements,
): Promise<number> {
  const { session, mapping, settings } = target;
  const differs = ({ name }: Column) => Object.hasOwn(changes.stats.columns, name);
  let matched = 0;
  for (const nulls of changes.batches[type].nullPatterns) {
    if (type === 'removed') {
      matched += await session.run(mapping.mark ? statements.update(nulls, differs) : statements.delete(nulls));
      continue;
    }
    matched += await session.run(type === 'added' ? statements.insert(nulls) : statements.update(nulls, differs));
    if (type === 'added' && mapping.mark) matched += await session.run(statements.revive(nulls, mapping.mark));
    if (settings.where !== undefined) await refuseOutside(target, changes, statements.findOutside(nulls));
  }
  return matched;
}

async function refuseOutside({ session, settings }: Target, changes: ChangeSet, sql: string): Promise<void> {
  const { next } = await session.select(sql);
  const [key] = (await next()) ?? [];
  if (!key) return;
  throw new RowdiffError(
    'OUTSIDE_SLICE',
    `the row ${describeKey(changes.keyOf(key.map((value) => (value === null ? null : toText(value)))))} is outside the slice that "where" names. ` +
      'The table is as it was. Take the row out of the source, or widen "where" (--where).',
    { file: tablePlace(settings.table) },
  );
}

function describeFault(
  { settings }: Target,
  changes: ChangeSet,
  type: WriteType,
  { error, line }: Fault,
): RowdiffError {
  const place = { file: tablePlace(settings.table) };
  const rows = line === undefined ? 'the rows' : `the row ${describeKey(changes.keyOf(decodeCells(`${line}\n`)))}`;
  const failure = (cause: string, cure: string) =>
    `${rows} cannot be ${VERBS[type]}: ${cause}. The table is as it was. ${cure}`;
  if (!(error instanceof WrongCount)) {
    return new RowdiffError(
      'ROW_REFUSED',
      failure(driverMessage(error), 'Correct the source, or the rule of the table.'),
      place,
      { cause: error },
    );
  }
  const { matched } = error;
  const alone =
    matched > 1 ? `${matched} rows have its key` : type === 'added' ? 'its key is there already' : 'no row has its key';
  const cause = line === undefined ? 'a key comes twice' : alone;
  return new RowdiffError(
    'CHANGE_CONFLICT',
    failure(cause, 'Check the key, and that nothing else has changed the table.'),
    place,
  );
}
