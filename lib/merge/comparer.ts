import { sameText } from '../batch/page.js';
import type { Row } from '../batch/row.js';
import { locate } from '../errors.js';
import { type Cells, ESCAPED } from '../formats/delimited/cells.js';
import { equalUnder, type Rule } from '../values/equal.js';
import { keepsText } from '../values/reading.js';
import { byNames } from './by-names.js';
import { type Comparison, isCompared, pairColumns, ruleOf } from './columns.js';
import type { Side } from './side.js';

export interface ComparedColumn {
  name: string;
  /** Where each side has it, or -1, and under what name. */
  left: number;
  right: number;
  leftName: string;
  rightName: string;
  rule: Rule;
  /** Whether both sides read alike, so that the same text or value is equal. */
  sameIsEqual: boolean;
  /** Whether other text is unequal. */
  otherIsUnequal: boolean;
}

/** Compares the values of two rows that have the same key. */
export class Comparer {
  /** After `compare`, the first so many of these are the columns that differ. */
  readonly changed: ComparedColumn[] = [];
  readonly #left: Side;
  readonly #right: Side;
  readonly #sameLayout: boolean;
  readonly #columnsOf: (left: readonly string[], right: readonly string[]) => ComparedColumn[];

  constructor(comparison: Comparison, left: Side, right: Side) {
    this.#left = left;
    this.#right = right;
    this.#sameLayout = comparison.sameLayout;
    this.#columnsOf = byNames((leftNames, rightNames) =>
      pairColumns(comparison, leftNames, rightNames)
        .filter(({ name, isKey }) => !isKey && isCompared(comparison, name))
        .map(({ name, left, right }) => {
          const rule = ruleOf(comparison, name);
          const otherIsUnequal = keepsText(rule.left) && keepsText(rule.right) && !rule.tolerance;
          const sameIsEqual = readsAlike(rule);
          return {
            name,
            left,
            right,
            leftName: leftNames[left],
            rightName: rightNames[right],
            rule,
            sameIsEqual,
            otherIsUnequal,
          };
        }),
    );
  }

  /** A shortcut: true if the rows' bytes show them to be identical. */
  sameBytes(left: Row, right: Row): boolean {
    return this.#sameLayout && left.end > left.start && left.sameBytes(right);
  }

  /** Returns how many columns differ, and stops at `most`. */
  compare(left: Row, right: Row, most = Number.POSITIVE_INFINITY): number {
    const leftCells = this.#left.cells;
    const rightCells = this.#right.cells;
    const columns = this.#columnsOf(this.#left.namesOf(left), this.#right.namesOf(right));
    try {
      if (!leftCells || !rightCells) return this.#compareObjects(columns, left, right, most);
      leftCells.split(left);
      rightCells.split(right);
      return this.#compareCells(columns, leftCells, rightCells, most);
    } catch (error) {
      throw locate(error, this.#right.placeOf(right));
    }
  }

  #compareObjects(columns: ComparedColumn[], left: Row, right: Row, most: number): number {
    const a = this.#left.decode(left);
    const b = this.#right.decode(right);
    let count = 0;
    for (let index = 0; index < columns.length && count < most; index++) {
      const column = columns[index];
      const x = column.left < 0 ? null : a[column.leftName];
      const y = column.right < 0 ? null : b[column.rightName];
      if (!(x === y && column.sameIsEqual) && !equalUnder(column.rule, x, y)) this.changed[count++] = column;
    }
    return count;
  }

  #compareCells(columns: ComparedColumn[], a: Cells, b: Cells, most: number): number {
    let count = 0;
    for (let index = 0; index < columns.length && count < most; index++) {
      if (!equalCells(columns[index], a, b)) this.changed[count++] = columns[index];
    }
    return count;
  }
}

export function readsAlike({ left, right }: Rule): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}

function equalCells(column: ComparedColumn, a: Cells, b: Cells): boolean {
  const { left, right } = column;
  if (left >= 0 && right >= 0 && (a.forms[left] === ESCAPED) === (b.forms[right] === ESCAPED)) {
    const start = a.starts[left];
    const length = a.ends[left] - start;
    const same = length === b.ends[right] - b.starts[right] && sameText(a.page, start, b.page, b.starts[right], length);
    if (same ? column.sameIsEqual : column.otherIsUnequal) return same;
  }
  return equalUnder(column.rule, left < 0 ? null : a.text(left), right < 0 ? null : b.text(right));
}
