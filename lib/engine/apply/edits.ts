import { badOption, RowdiffError } from '../../errors.js';
import type { ChangeType } from '../../values/change.js';
import type { Fields } from '../../values/fields.js';
import type { ChangeReader } from '../../values/read-change.js';
import type { Renaming } from './renaming.js';

/** A change in the direction in which it is applied, and under the column names of the rows that it is applied to. */
export interface Edit {
  type: ChangeType;
  /** The row that it puts in place, or else the one that it removes. */
  row: Fields;
  /** The row that it should find. Only events have it. */
  expected?: Fields;
  /** The columns that an event changes. */
  columns?: readonly string[];
  /** Which of its key's rows it is for, from 1. */
  occurrence: number;
}

export interface EditRules {
  reader: ChangeReader;
  reverse: boolean;
  /** Whether the rows of one key are told apart by their order. */
  paired: boolean;
}

const REVERSED = { added: 'removed', removed: 'added', changed: 'changed', identical: 'identical' } as const;

export function refuseFlatRows({ reverse, paired }: EditRules): void {
  if (!reverse && !paired) return;
  const what = reverse ? 'reversed, as they lack the old values' : 'applied to paired duplicates';
  throw badOption(`flagged rows cannot be ${what}. Use change events, as diff writes them to NDJSON.`);
}

/** Throws on a row that is no change, or one that cannot be applied under these rules. */
export function toEdit(source: Fields, rules: EditRules, renaming: Renaming): Edit {
  const change = rules.reader.read(source);
  if (!('key' in change)) {
    refuseFlatRows(rules);
    return { type: change.type, row: renaming.row(change.row, 1), occurrence: 1 };
  }
  const { type, occurrence = 1 } = change;
  if (!Number.isSafeInteger(occurrence) || occurrence < 1) {
    throw new RowdiffError('BAD_ROW', '"occurrence" is not a whole number from 1. Restore the file.');
  }
  if (occurrence > 1 && renaming.key && !rules.paired) {
    throw badOption('this change is for one of several rows with its key. Set "duplicates" (--duplicates) to pair.');
  }
  const before = change.type === 'added' ? undefined : renaming.row(change.before, 0);
  const after = change.type === 'removed' ? undefined : renaming.row(change.after, 1);
  const [expected, wanted] = rules.reverse ? [after, before] : [before, after];
  return {
    type: rules.reverse ? REVERSED[type] : type,
    row: (wanted ?? expected) as Fields,
    expected,
    columns: change.type === 'changed' && Array.isArray(change.columns) ? change.columns : undefined,
    occurrence,
  };
}
