import { sameText } from '../batch/page.js';
import type { Row } from '../batch/row.js';
import { ESCAPED } from '../batch/spans.js';
import { locate } from '../errors.js';
import type { Cells } from '../formats/delimited/cells.js';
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
  /** The same for every column of this name, from 0. */
  id: number;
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
  /** The same, by where the right side has them. */
  byRight: (ComparedColumn | undefined)[];
  /** For objects, where every column is read alike on both sides. */
  sameness: Sameness | undefined;
}

const ALL = 2 ** 30 - 1;

/** Compares the values of two rows that have the same key. */
export class Comparer {
  /** After `compare`, the first so many of these are the columns that differ. */
  readonly changed: ComparedColumn[] = [];
  /** The name of each `id`. */
  readonly names: string[] = [];
  readonly #ids = new Map<string, number>();
  readonly #unlike: Int32Array;
  readonly #left: Side;
  readonly #right: Side;
  readonly #sameLayout: boolean;
  readonly #pairingOf: (left: readonly string[], right: readonly string[]) => Pairing;

  constructor(comparison: Comparison, left: Side, right: Side) {
    this.#left = left;
    this.#right = right;
    this.#sameLayout = comparison.sameLayout;
    this.#unlike = new Int32Array(right.columns?.length ?? 0);
    const idOf = (name: string) => {
      if (!this.#ids.has(name)) this.#ids.set(name, this.names.push(name) - 1);
      return this.#ids.get(name) as number;
    };
    this.#pairingOf = byNames((leftNames, rightNames) => pairingOf(comparison, leftNames, rightNames, idOf));
  }

  /** A shortcut: true if the rows' bytes show them to be identical. */
  sameBytes(left: Row, right: Row): boolean {
    return this.#sameLayout && left.end > left.start && left.sameBytes(right);
  }

  /** Returns how many columns differ, and may stop at `most`. `areSplit` says that the sides hold the rows' cells. */
  compare(left: Row, right: Row, most = ALL, areSplit = false): number {
    const a = this.#left;
    const b = this.#right;
    try {
      if (a.cells && b.cells) {
        const pairing = this.#pairingOf(a.namesOf(left), b.namesOf(right));
        if (!areSplit) {
          a.cells.split(left);
          if (this.#sameLayout) {
            const unlike = b.cells.splitUnlike(right, a.cells, left, this.#unlike);
            return this.#compareUnlike(pairing.byRight, unlike, a.cells, b.cells);
          }
          b.cells.split(right);
        }
        return this.#compareCells(pairing.columns, a.cells, b.cells, most);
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
    let count = 0;
    for (let index = 0; index < columns.length && count < most; index++) {
      if (!equalCells(columns[index], a, b)) this.changed[count++] = columns[index];
    }
    return count;
  }

  #compareUnlike(byRight: Pairing['byRight'], unlike: number, a: Cells, b: Cells): number {
    let count = 0;
    for (let index = 0; index < unlike; index++) {
      const column = byRight[this.#unlike[index]];
      if (column && !equalCells(column, a, b)) this.changed[count++] = column;
    }
    return count;
  }
}

function pairingOf(
  comparison: Comparison,
  leftNames: readonly string[],
  rightNames: readonly string[],
  idOf: (name: string) => number,
): Pairing {
  const columns = pairColumns(comparison, leftNames, rightNames)
    .filter(({ name, isKey }) => !isKey && isCompared(comparison, name))
    .map(({ name, left, right }): ComparedColumn => {
      const rule = ruleOf(comparison, name);
      const otherIsUnequal = keepsText(rule.left) && keepsText(rule.right) && !rule.tolerance;
      const [leftName, rightName] = [leftNames[left], rightNames[right]];
      return {
        name,
        id: idOf(name),
        left,
        right,
        leftName,
        rightName,
        rule,
        sameIsEqual: readsAlike(rule),
        otherIsUnequal,
      };
    });
  const isAlike = columns.every(({ sameIsEqual }) => sameIsEqual);
  const byRight = new Array<ComparedColumn | undefined>(rightNames.length).fill(undefined);
  for (const column of columns) if (column.right >= 0) byRight[column.right] = column;
  return {
    columns,
    byRight,
    sameness: isAlike ? new Sameness(columns.map(({ leftName, rightName }) => [leftName, rightName])) : undefined,
  };
}

export function readsAlike({ left, right }: Rule): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}

function equalCells(column: ComparedColumn, a: Cells, b: Cells): boolean {
  const { left, right } = column;
  if (left >= 0 && right >= 0 && (a.forms[left] === ESCAPED) === (b.forms[right] === ESCAPED)) {
    const length = (a.ends[left] - a.starts[left]) | 0;
    const same =
      length === ((b.ends[right] - b.starts[right]) | 0) &&
      sameText(a.page, a.starts[left], b.page, b.starts[right], length);
    if (same ? column.sameIsEqual : column.otherIsUnequal) return same;
  }
  return equalTexts(column, a, b);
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
