import type { Column } from '../column.js';
import { STAGE, type Stage } from '../dialect.js';
import type { ChangeSet } from './change-set.js';
import { type Write, WrongCount } from './culprit.js';
import type { WriteType } from './options.js';
import { refuseOutside } from './slice.js';
import { Statements } from './statements.js';
import type { Target } from './target.js';

/** Whether deleting a row may delete others of the same table. */
export function cascades({ table, mapping }: Target): boolean {
  return !mapping.mark && table.selfReferences.some((reference) => reference.cascades);
}

/** Returns what writes rows of one type. If it `aligns`, it finds a key in any spelling. The caller drops the stage. */
export async function openWrite(
  target: Target,
  changes: ChangeSet,
  type: WriteType,
  aligns: boolean,
): Promise<{ write: Write; stage?: Stage }> {
  const { session, mapping, settings, table } = target;
  const columns = changes.columnsOf(type);
  const keyCount = mapping.keys.length;
  const align = aligns ? session.keyAligner?.(target.name, columns.slice(0, keyCount)) : undefined;
  const needsStage = align || mapping.mark || table.needsInsert || columns.some(({ generated }) => generated);
  const isPlainInsert = type === 'added' && settings.where === undefined && !needsStage;
  const stage = isPlainInsert ? undefined : await target.createStage(STAGE, columns, keyCount);
  // Rows that a cascade has taken are not counted.
  const mayFallShort = type === 'removed' && cascades(target);
  const write: Write = async (pieces, count) => {
    if (stage) await session.run(`DELETE FROM ${stage.name}`);
    let matched = await session.load(stage?.name ?? target.name, stage?.columns ?? columns, pieces);
    if (stage) {
      await align?.(stage);
      const analyze = session.syntax.analyzeStage?.(stage.name, stage.columns.slice(0, keyCount));
      if (analyze) await session.run(analyze);
      matched = await writeStaged(target, changes, type, new Statements(target, stage, columns));
    }
    if (matched > count || (matched < count && !mayFallShort)) throw new WrongCount(matched);
  };
  return { write, stage };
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
    matched += await session.run(type === 'added' ? await statements.insert(nulls) : statements.update(nulls, differs));
    if (type === 'added' && mapping.mark) matched += await session.run(statements.revive(nulls, mapping.mark));
    if (settings.where !== undefined) await refuseOutside(target, changes, await statements.findOutside(nulls));
  }
  return matched;
}
