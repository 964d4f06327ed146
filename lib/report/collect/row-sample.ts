import type { Row } from '../../batch/row.js';
import type { Engine } from '../../engine/engine.js';
import { byNames } from '../../merge/by-names.js';
import { type ColumnPair, pairColumns } from '../../merge/columns.js';
import type { ComparedColumn } from '../../merge/comparer.js';
import type { ChangeType } from '../../values/change.js';
import { toCell, toCells } from '../cell-text.js';
import { type Difference, ROWS_PER_COLUMN, type SampledRow } from '../findings.js';
import { keyValues } from './key-values.js';

/** What the rows of one type may hold, in characters, for each row asked for and at least. */
const ROOM_PER_ROW = 1000;
const LEAST_ROOM = 1_000_000;
/** A cell counts for this much more than its text. */
const CELL_COST = 32;

/** Keeps the first rows of each type, and the first in which each column changed. */
export class RowSample {
  readonly rows: SampledRow[] = [];
  readonly #engine: Engine;
  readonly #rightNames: readonly string[];
  readonly #pairsOf: (left: readonly string[], right: readonly string[]) => ColumnPair[];
  /** How many more rows, and characters, each type may take. */
  readonly #allowance: Record<Difference, { rows: number; room: number }>;
  readonly #room: number;
  readonly #perColumn: number;
  readonly #keptByColumn = new Map<string, number>();

  /** Removed rows take their column names from `rightNames`, as in flat rows. */
  constructor(engine: Engine, rightNames: readonly string[], rows: number, include: readonly ChangeType[]) {
    this.#room = Math.max(rows * ROOM_PER_ROW, LEAST_ROOM);
    const allow = (type: Difference) => ({ rows, room: include.includes(type) ? this.#room : 0 });
    this.#engine = engine;
    this.#rightNames = rightNames;
    this.#pairsOf = byNames((left, right) => pairColumns(engine.plan.comparison, left, right));
    this.#allowance = { added: allow('added'), removed: allow('removed'), changed: allow('changed') };
    this.#perColumn = Math.min(rows, ROWS_PER_COLUMN);
  }

  unmatched(side: 0 | 1, row: Row): void {
    const allowance = side === 0 ? this.#allowance.removed : this.#allowance.added;
    if (allowance.rows <= 0 || allowance.room <= 0) return;
    const names = this.#engine.sides[side].namesOf(row);
    const values = this.#engine.sides[side].decode(row);
    const cells: SampledRow['cells'] = [];
    for (const pair of this.#pairsOf(names, side === 0 ? this.#rightNames : names)) {
      const index = side === 0 ? pair.left : pair.right;
      if (index >= 0 && !pair.isKey) cells.push({ name: pair.name, value: toCell(values[names[index]]) });
    }
    this.#keep(side === 0 ? 'removed' : 'added', side, row, cells);
  }

  changed(left: Row, right: Row, columns: readonly ComparedColumn[], count: number): void {
    const { rows, room } = this.#allowance.changed;
    if (room <= 0) return;
    // Half of the room is held back for the columns that change late or seldom.
    let isWanted = rows > 0 && room > this.#room / 2;
    for (let index = 0; index < count && !isWanted; index++) {
      isWanted = (this.#keptByColumn.get(columns[index].name) ?? 0) < this.#perColumn;
    }
    if (isWanted) this.#keepChanged(left, right, new Set(columns.slice(0, count).map(({ name }) => name)));
  }

  #keepChanged(left: Row, right: Row, changed: Set<string>): void {
    const [before, after] = this.#engine.sides;
    const [leftNames, rightNames] = [before.namesOf(left), after.namesOf(right)];
    const cells: SampledRow['cells'] = [];
    for (const at of this.#pairsOf(leftNames, rightNames)) {
      if (at.isKey) continue;
      const { name } = at;
      const value = at.right < 0 ? null : after.decode(right)[name];
      if (changed.has(name)) {
        const pair = toCells(at.left < 0 ? null : before.decode(left)[leftNames[at.left]], value);
        cells.push({ name, before: pair[0], value: pair[1] });
        this.#keptByColumn.set(name, (this.#keptByColumn.get(name) ?? 0) + 1);
      } else {
        cells.push({ name, value: toCell(value) });
      }
    }
    this.#keep('changed', 0, left, cells);
  }

  #keep(type: Difference, side: number, row: Row, cells: SampledRow['cells']): void {
    const key = keyValues(this.#engine.sides[side], row).map(toCell);
    const allowance = this.#allowance[type];
    allowance.rows--;
    for (const part of key) allowance.room -= CELL_COST + (part?.length ?? 0);
    for (const { value, before } of cells) allowance.room -= CELL_COST + (value?.length ?? 0) + (before?.length ?? 0);
    this.rows.push({ type, key, cells });
  }
}
