import { sameText } from '../batch/page.js';
import type { Row } from '../batch/row.js';
import { locate } from '../errors.js';
import { type Cells, ESCAPED } from '../formats/delimited/cells.js';
import type { Members } from '../formats/json/members.js';
import { Sameness } from '../values/compile.js';
import { AmbiguousValue } from '../values/conventions.js';
import { equalUnder, type Rule } from '../values/equal.js';
import type { Fields } from '../values/fields.js';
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

/** The columns to compare between rows with certain names. */
interface Pairing {
  columns: ComparedColumn[];
  /** For objects, where every column is read alike on both sides. */
  sameness: Sameness | undefined;
}

const ALL = 2 ** 30 - 1;

/** Compares the values of two rows that have the same key. */
export class Comparer {
  /** After `compare`, the first so many of these are the columns that differ. */
  readonly changed: ComparedColumn[] = [];
  readonly #left: Side;
  readonly #right: Side;
  readonly #sameLayout: boolean;
  readonly #pairingOf: (left: readonly string[], right: readonly string[]) => Pairing;

  constructor(comparison: Comparison, left: Side, right: Side) {
    this.#left = left;
    this.#right = right;
    this.#sameLayout = comparison.sameLayout;
    this.#pairingOf = byNames((leftNames, rightNames) => pairingOf(comparison, leftNames, rightNames));
  }

  /** A shortcut: true if the rows' bytes show them to be identical. */
  sameBytes(left: Row, right: Row): boolean {
    return this.#sameLayout && left.end > left.start && left.sameBytes(right);
  }

  /** Returns how many columns differ, and stops at `most`. `areSplit` says that the sides hold the rows' cells. */
  compare(left: Row, right: Row, most = ALL, areSplit = false): number {
    const a = this.#left;
    const b = this.#right;
    try {
      if (a.cells && b.cells) {
        if (!areSplit) {
          a.cells.split(left);
          b.cells.split(right);
        }
        return this.#compareCells(this.#pairingOf(a.namesOf(left), b.namesOf(right)).columns, a.cells, b.cells, most);
      }
      if (a.members && b.members) {
        if (!areSplit) {
          a.members.split(left);
          b.members.split(right);
        }
        return this.#compareMembers(
          this.#pairingOf(a.members.names, b.members.names).columns,
          a.members,
          b.members,
          most,
        );
      }
      return this.#compareObjects(
        this.#pairingOf(a.namesOf(left), b.namesOf(right)),
        a.decode(left),
        b.decode(right),
        most,
      );
    } catch (error) {
      throw locate(error, error instanceof AmbiguousValue && error.isLeft ? a.placeOf(left) : b.placeOf(right));
    }
  }

  #compareObjects(pairing: Pairing, a: Fields, b: Fields, most: number): number {
    const { columns } = pairing;
    if (pairing.sameness?.holds(a, b)) return 0;
    let count = 0;
    for (let index = 0; index < columns.length && count < most; index++) {
      const column = columns[index];
      const x = column.left < 0 ? null : a[column.leftName];
      const y = column.right < 0 ? null : b[column.rightName];
      if (!(x === y && column.sameIsEqual) && !equalUnder(column.rule, x, y)) this.changed[count++] = column;
    }
    return count;
  }

  #compareMembers(columns: ComparedColumn[], a: Members, b: Members, most: number): number {
    let count = 0;
    for (let index = 0; index < columns.length && count < most; index++) {
      if (!equalMembers(columns[index], a, b)) this.changed[count++] = columns[index];
    }
    return count;
  }

  #compareCells(columns: ComparedColumn[], a: Cells, b: Cells, most: number): number {
    const { page: aPage, starts: aStarts, ends: aEnds, forms: aForms } = a;
    const { page: bPage, starts: bStarts, ends: bEnds, forms: bForms } = b;
    let count = 0;
    for (let index = 0; index < columns.length && count < most; index++) {
      const column = columns[index];
      const { left, right } = column;
      let equal: boolean | undefined;
      if (left >= 0 && right >= 0 && (aForms[left] === ESCAPED) === (bForms[right] === ESCAPED)) {
        const length = aEnds[left] - aStarts[left];
        const same =
          length === bEnds[right] - bStarts[right] && sameText(aPage, aStarts[left], bPage, bStarts[right], length);
        if (same ? column.sameIsEqual : column.otherIsUnequal) equal = same;
      }
      if (!(equal ?? equalTexts(column, a, b))) this.changed[count++] = column;
    }
    return count;
  }
}

function pairingOf(comparison: Comparison, leftNames: readonly string[], rightNames: readonly string[]): Pairing {
  const columns = pairColumns(comparison, leftNames, rightNames)
    .filter(({ name, isKey }) => !isKey && isCompared(comparison, name))
    .map(({ name, left, right }): ComparedColumn => {
      const rule = ruleOf(comparison, name);
      const otherIsUnequal = keepsText(rule.left) && keepsText(rule.right) && !rule.tolerance;
      const [leftName, rightName] = [leftNames[left], rightNames[right]];
      return { name, left, right, leftName, rightName, rule, sameIsEqual: readsAlike(rule), otherIsUnequal };
    });
  const isAlike = columns.every(({ sameIsEqual }) => sameIsEqual);
  return {
    columns,
    sameness: isAlike ? new Sameness(columns.map(({ leftName, rightName }) => [leftName, rightName])) : undefined,
  };
}

export function readsAlike({ left, right }: Rule): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}

function equalTexts({ rule, left, right }: ComparedColumn, a: Cells, b: Cells): boolean {
  return equalUnder(rule, left < 0 ? null : a.text(left), right < 0 ? null : b.text(right));
}

function equalMembers(column: ComparedColumn, a: Members, b: Members): boolean {
  const x = column.left < 0 ? undefined : a.at(column.left);
  const y = column.right < 0 ? undefined : b.at(column.right);
  if (x && y) {
    const same = x.end - x.start === y.end - y.start && sameText(a.page, x.start, b.page, y.start, x.end - x.start);
    if (same ? column.sameIsEqual : column.otherIsUnequal && x.isPlainText && y.isPlainText) return same;
  }
  return equalUnder(column.rule, x && a.value(x), y && b.value(y));
}
