import { END, ROW, Row, type Step, WAIT } from '../../batch/row.js';
import { locate, quote, RowdiffError } from '../../errors.js';
import type { Cells } from '../../formats/delimited/cells.js';
import { compareEncoded } from '../../keys/compare.js';
import { describeValue } from '../../keys/key.js';
import { Comparer } from '../../merge/comparer.js';
import type { OrderedCursor } from '../../merge/ordered-cursor.js';
import type { ChangeType } from '../../values/change.js';
import { getField } from '../../values/fields.js';
import type { Engine } from '../engine.js';
import type { Settings } from '../options/settings.js';
import { rowPasser } from '../output/emit.js';
import type { Output } from '../output/output.js';
import type { ChangeInput } from './change-input.js';
import type { Edit, EditRules } from './edits.js';

/** The changes that were applied, by type, and those that did not fit. */
export type ApplyStats = Record<ChangeType | 'rejected', number>;

export interface Applying extends EditRules {
  stats: ApplyStats;
  settings: Settings;
  changes: ChangeInput;
  /** Puts out the row of a change, in place of `old` if there is one. */
  put(old: Row | undefined, change: Row, edit: Edit | undefined): void;
  /** Without it, a change that does not fit is an error. */
  reject?(change: Row, reason: string): void;
}

/** Walks the rows and the changes in key order. Unlike a merge, a change may pass over rows of its own key. */
export class Applier {
  readonly #engine: Engine;
  readonly #job: Applying;
  readonly #rows: OrderedCursor;
  readonly #changes: OrderedCursor;
  readonly #pass: (row: Row) => void;
  readonly #comparer: Comparer;
  readonly #expected = new Row();
  /** The cell with the code, where changes stay bytes. */
  readonly #codeCell: number | undefined;
  #rowStep: Step = WAIT;
  #changeStep: Step = WAIT;
  #type: ChangeType = 'identical';
  #edit: Edit | undefined;

  constructor(engine: Engine, output: Output, job: Applying) {
    const [rows, changes] = engine.sides;
    this.#engine = engine;
    this.#job = job;
    [this.#rows, this.#changes] = engine.cursors;
    this.#pass = rowPasser(output, rows);
    this.#comparer = new Comparer(engine.plan.comparison, rows, changes);
    this.#codeCell = changes.columns?.indexOf(job.reader.column);
  }

  step(): Step {
    if (this.#rowStep === WAIT) this.#rowStep = this.#rows.advance();
    if (this.#rowStep === WAIT || (this.#changeStep === WAIT && !this.#advanceChanges())) return WAIT;
    if (this.#rowStep === END && this.#changeStep === END) return END;
    const order = this.#changeStep === END ? -1 : this.#rowStep === END ? 1 : this.#order();
    if (order < 0) {
      this.#rowStep = WAIT;
      this.#pass(this.#rows.row);
    } else {
      this.#changeStep = WAIT;
      // Without a key, a row may be added however many like it there are.
      const meets = order === 0 && (this.#job.settings.key || this.#type !== 'added');
      this.#apply(meets ? this.#rows.row : undefined, this.#changes.row);
    }
    return ROW;
  }

  #advanceChanges(): boolean {
    this.#changeStep = this.#changes.advance();
    if (this.#changeStep !== ROW) return this.#changeStep === END;
    const { row } = this.#changes;
    const side = this.#engine.sides[1];
    if (this.#codeCell === undefined) {
      this.#edit = this.#job.changes.editOf(side, row);
      this.#type = this.#edit.type;
      return true;
    }
    const cells = side.cells as Cells;
    cells.split(row);
    try {
      this.#type = this.#job.reader.typeOf(cells.text(this.#codeCell));
    } catch (error) {
      throw locate(error, side.placeOf(row));
    }
    return true;
  }

  /** The key of a paired change goes on with its occurrence, so only the length of the row's key counts. */
  #order(): number {
    const { row, occurrence } = this.#rows;
    const change = this.#changes.row;
    const order = compareEncoded(
      row.keys.view,
      row.keyStart,
      row.keyEnd - row.keyStart,
      change.keys.view,
      change.keyStart,
    );
    return order === 0 && this.#job.paired ? occurrence - (this.#edit as Edit).occurrence : order;
  }

  #apply(old: Row | undefined, change: Row): void {
    const job = this.#job;
    const type = this.#type;
    const reason = this.#misfit(old);
    if (reason !== undefined) {
      if (!job.reject) throw this.#conflict(change, reason);
      job.stats.rejected++;
      job.reject(change, reason);
      return;
    }
    job.stats[type]++;
    if (old) this.#rowStep = WAIT;
    if (type === 'identical') this.#pass(old as Row);
    else if (type !== 'removed') job.put(old, change, this.#edit);
  }

  #misfit(old: Row | undefined): string | undefined {
    const { key, sharedColumns } = this.#job.settings;
    if (this.#job.paired && this.#changes.occurrence > 1) return 'another change is for the same row';
    if (this.#type === 'added') return old && 'the key to add exists';
    if (!old)
      return `the row to ${{ removed: 'remove', changed: 'change', identical: 'keep' }[this.#type]} does not exist`;
    const expected = key && this.#edit?.expected;
    if (!expected) return undefined;
    this.#expected.value = expected;
    const count = this.#comparer.compare(old, this.#expected);
    const column = this.#comparer.changed
      .slice(0, count)
      .find(({ left, right }) => !sharedColumns || (left >= 0 && right >= 0));
    if (!column) return undefined;
    const found = describeValue(getField(this.#engine.sides[0].decode(old), column.leftName ?? column.name));
    return `${quote(column.name)} is ${found}, but the change expects ${describeValue(getField(expected, column.name))}`;
  }

  #conflict(change: Row, reason: string): RowdiffError {
    const side = this.#engine.sides[1];
    return new RowdiffError(
      'CHANGE_CONFLICT',
      `the change for ${side.describeKey(change)} does not fit: ${reason}. ` +
        'Apply it to the rows that it was made from, or set such changes aside with "rejects" (--rejects).',
      side.placeOf(change),
    );
  }
}
