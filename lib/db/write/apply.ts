import { RowdiffError } from '../../errors.js';
import { describeKey } from '../../keys/key.js';
import { driverMessage } from '../failures.js';
import { tablePlace } from '../find-table.js';
import { decodeCells } from '../lines.js';
import { cascades, openWrite } from './batch-write.js';
import type { ChangeSet } from './change-set.js';
import { type Fault, type Lines, WrongCount, writeOrBlame } from './culprit.js';
import { WRITE_TYPES, type WriteType } from './options.js';
import { foreseeOutside } from './slice.js';
import type { Target } from './target.js';

const VERBS = { removed: 'deleted', changed: 'updated', added: 'inserted' };

const SWAP_CURE = ' If rows swap unique values, first sync one of them to a spare value.';

/** A row that is put off costs several statements, so the search for an order has a limit. */
const MOST_PUT_OFF = 5000;

/** Writes the changes, and commits. `hasStoredKeys` says that keys are distinct, and those of old rows spelled as in the table. */
export async function applyChanges(target: Target, changes: ChangeSet, hasStoredKeys: boolean): Promise<void> {
  const { session, settings, table } = target;
  if (settings.dryRun) return foreseeOutside(target, changes);
  if (!target.hasUniqueKey) await session.avoidLookups?.();
  const { added, removed } = changes.stats;
  const expected = removed > 0 && cascades(target) ? (await target.count('1 = 1')) + added - removed : undefined;
  await writeInOrder(target, changes, hasStoredKeys);
  const left = expected === undefined ? expected : await target.count('1 = 1');
  if (left !== expected) {
    throw new RowdiffError(
      'CHANGE_CONFLICT',
      `the table would be left with ${left} rows, not ${expected}: a row to delete is not there, or ON DELETE CASCADE ` +
        'takes along one that is to stay. The table is as it was. Keep the rows that others refer to.',
      { file: tablePlace(settings.table) },
    );
  }
  if (added > 0) await session.advanceSequences?.(table, changes.columnsOf('added'));
  await target.commit();
}

/**
 * Deletes come first, so that a unique value can pass to another row, but last where rows may refer to the deleted
 * ones. A row that a constraint refuses for the sake of another is put off, and tried again while any get through.
 */
async function writeInOrder(target: Target, changes: ChangeSet, hasStoredKeys: boolean): Promise<void> {
  const isLinked = target.table.selfReferences.length > 0;
  const types = isLinked ? WRITE_TYPES : WRITE_TYPES.toReversed();
  const work = types.map((type): [WriteType, Lines] => [type, changes.batches[type]]);
  let patience = MOST_PUT_OFF;
  const countOf = () => work.reduce((sum, [, { count }]) => sum + count, 0);
  for (let before = countOf(); before > 0; before = countOf()) {
    const waiting: (Required<Fault> & { type: WriteType })[] = [];
    for (const [at, [type, lines]] of work.entries()) {
      // A cascade would take rows that have yet to move, so it waits while the others get on.
      const isEarly =
        type === 'removed' && cascades(target) && waiting.length > 0 && waiting.length + lines.count < before;
      if (lines.count === 0 || isEarly) continue;
      const aligns = !hasStoredKeys || (type === 'added' && target.mapping.mark !== undefined);
      const { write, stage } = await openWrite(target, changes, type, aligns);
      const again: string[] = [];
      const putOff = (refused: Required<Fault>) => {
        const rule = target.session.brokenRule(refused.error);
        const mayPass = isLinked ? rule !== undefined : rule === 'unique' && (type === 'changed' || waiting.length > 0);
        if (!mayPass || patience-- === 0) return false;
        waiting.push({ ...refused, type });
        // Backwards, as each row of a chain waits for a later one.
        again.unshift(`${refused.line}\n`);
        return true;
      };
      const keyWidth = hasStoredKeys ? undefined : target.mapping.keys.length;
      const fault = await writeOrBlame(target.session, lines, write, { putOff, keyWidth });
      if (fault) throw describeFault(target, changes, type, fault);
      await stage?.drop();
      work[at] = [type, { count: again.length, pieces: () => [again.join('')] }];
    }
    if (countOf() === before) throw describeFault(target, changes, waiting[0].type, waiting[0]);
  }
}

function describeFault(
  { session, settings }: Target,
  changes: ChangeSet,
  type: WriteType,
  { error, line }: Fault,
): RowdiffError {
  const place = { file: tablePlace(settings.table) };
  const rows = line === undefined ? 'the rows' : `the row ${describeKey(changes.keyOf(decodeCells(`${line}\n`)))}`;
  const failure = (cause: string, cure: string) =>
    `${rows} cannot be ${VERBS[type]}: ${cause}. The table is as it was. ${cure}`;
  if (!(error instanceof WrongCount)) {
    const maySwap = type === 'changed' && session.brokenRule(error) === 'unique';
    const cure = `Correct the source, or the rule of the table.${maySwap ? SWAP_CURE : ''}`;
    return new RowdiffError('ROW_REFUSED', failure(driverMessage(error), cure), place, { cause: error });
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
