import type { Row } from '../../batch/row.js';
import type { Cells } from '../../formats/delimited/cells.js';
import type { ComparedColumn } from '../../merge/comparer.js';
import type { Side } from '../../merge/side.js';
import type { Rule } from '../../values/equal.js';
import { type Reading, readValue } from '../../values/reading.js';
import { toCells } from '../cell-text.js';
import type { Cell, ColumnFindings } from '../findings.js';
import { approximate, LargestGap } from './largest-gap.js';
import { type Diagnosis, SpellingProbe } from './spelling-probe.js';
import type { Thinning } from './thinning.js';

export interface ColumnResult {
  findings: ColumnFindings;
  diagnosis: Diagnosis | undefined;
}

/** Counts the changes of one column. Between delimited files, most cells are only looked at as bytes. */
export class ColumnTally {
  readonly #name: string;
  readonly #rule: Rule;
  readonly #sides: readonly Side[];
  readonly #thinning: Thinning;
  readonly #onlySpelling: boolean;
  readonly #bytesTell: boolean;
  readonly #probe: SpellingProbe;
  readonly #gap: LargestGap;
  #changed = 0;
  #emptied = 0;
  #filled = 0;
  #example: [Cell, Cell] = [null, null];
  /** The numbers of the change that was probed last, and of the one that is due. */
  #probed = 0;
  #due = 1;

  constructor({ name, rule }: ComparedColumn, sides: readonly Side[], thinning: Thinning, onlySpelling: boolean) {
    this.#name = name;
    this.#rule = rule;
    this.#sides = sides;
    this.#thinning = thinning;
    this.#onlySpelling = onlySpelling;
    this.#bytesTell = sides.every(({ cells }) => cells) && isLiteral(rule.left) && isLiteral(rule.right);
    this.#probe = new SpellingProbe(rule);
    this.#gap = new LargestGap(rule, sides);
  }

  see(column: ComparedColumn, left: Row, right: Row): void {
    const isDue = ++this.#changed === this.#due;
    if (!isDue && (this.#onlySpelling || (this.#bytesTell && this.#countBytes(column)))) return;
    const before = this.#valueOf(0, left, column.left, column.leftName);
    const after = this.#valueOf(1, right, column.right, column.rightName);
    if (!this.#onlySpelling) this.#countValues(before, after);
    if (!isDue) return;
    if (this.#changed === 1) this.#example = toCells(before, after);
    // No option makes up for a column that is not there.
    if (column.left >= 0 && column.right >= 0) this.#probe.see(before, after, this.#changed - this.#probed);
    this.#probed = this.#changed;
    this.#due += this.#thinning.next();
  }

  #valueOf(side: number, row: Row, index: number, name: string): unknown {
    if (index < 0) return null;
    const own = this.#sides[side];
    const other = this.#sides[1 - side];
    if (own.cells && other.cells) return own.cells.text(index);
    return own.members && other.members ? own.members.value(own.members.at(index)) : own.decode(row)[name];
  }

  /** False if the values are needed. */
  #countBytes({ left, right }: ComparedColumn): boolean {
    const a = this.#sides[0].cells as Cells;
    const b = this.#sides[1].cells as Cells;
    if (left < 0 || a.starts[left] === a.ends[left]) this.#filled++;
    else if (right < 0 || b.starts[right] === b.ends[right]) this.#emptied++;
    else return !this.#gap.mayGrow(approximate(a, left), approximate(b, right));
    return true;
  }

  #countValues(before: unknown, after: unknown): void {
    if (isNull(before, this.#rule.left)) this.#filled++;
    else if (isNull(after, this.#rule.right)) this.#emptied++;
    else this.#gap.see(before, after);
  }

  conclude(): ColumnResult {
    const diagnosis = this.#probe.diagnose();
    const count = diagnosis ? Math.round((diagnosis.weight / this.#probed) * this.#changed) : 0;
    const findings = {
      name: this.#name,
      changed: this.#changed,
      emptied: this.#emptied,
      filled: this.#filled,
      spelling: { count, isEstimate: this.#probe.seen < this.#changed },
      largest: this.#gap.text(),
      example: this.#example,
    };
    return { findings, diagnosis };
  }
}

/** Whether only an empty cell is null, and a point between digits is a decimal point. */
function isLiteral({ trim, nulls, decimal = 'point' }: Reading): boolean {
  return !trim && !nulls && decimal === 'point';
}

function isNull(value: unknown, reading: Reading): boolean {
  if (value === null || value === undefined) return true;
  return (value === '' || !isLiteral(reading)) && readValue(value, reading, value === '' ? undefined : 'text') === null;
}
