import { quote, RowdiffError } from '../../errors.js';
import { type ColumnPair, isCompared, pairColumns } from '../../merge/columns.js';
import type { ChangeType } from '../../values/change.js';
import { claimName, nameFinder, unknownColumn } from '../../values/names.js';
import type { Coding } from '../../values/presets.js';
import type { ChangeHandler } from '../comparing.js';
import type { Engine } from '../engine.js';
import { type Selected, splitSource } from '../options/selection.js';
import { type OutputColumn, rowEmitter } from './emit.js';
import type { Output } from './output.js';

/** How a change becomes one flat row. */
export interface FlatShape extends Coding {
  prefer?: 'before' | 'after';
  returnFields?: readonly string[];
  select?: readonly Selected[];
}

/** The columns of the before and the after row. A row that is absent has none. */
type Names = readonly [readonly string[], readonly string[]];

export function codeColumnClash(column: string): RowdiffError {
  const cure = 'Give the code another name with "column" (--column).';
  return new RowdiffError(
    'COLUMN_CLASH',
    `an input has a column ${quote(column)}, which is the name of the column for the change. ${cure}`,
  );
}

export class FlatRows {
  readonly #finders = new WeakMap<readonly string[], (name: string) => number>();

  constructor(
    readonly engine: Engine,
    readonly output: Output,
    readonly shape: FlatShape,
  ) {}

  /** Checks the columns that are known by now, and tells the output of them. `isAll` says that no other will come. */
  declare(isAll: boolean): void {
    const [before, after] = this.engine.columns;
    if (isAll) this.#checkNamed([before, after]);
    const names = this.#columns('changed', [before, after]).map(({ name }) => name);
    this.output.encoder?.declare(names, this.engine.knowsColumns);
  }

  handler(type: ChangeType): ChangeHandler {
    return rowEmitter(this.output, this.engine.sides, (before, after) =>
      this.#columns(type, [type === 'added' ? [] : before, type === 'removed' ? [] : after]),
    );
  }

  #columns(type: ChangeType, names: Names): OutputColumn[] {
    const { column, codeFirst, codes, select } = this.shape;
    if (names.some((side) => side.includes(column))) throw codeColumnClash(column);
    const merged = this.#merged(type, names);
    const cells = select ? this.#selected(select, merged, names) : merged;
    const code = { name: column, value: codes[type] };
    return codeFirst ? [code, ...cells] : [...cells, code];
  }

  /** The columns of both sides under after's names, and then the return fields. */
  #merged(type: ChangeType, names: Names): OutputColumn[] {
    const { sides, plan, firstColumns } = this.engine;
    const before = names[0].length > 0 ? names[0] : (sides[0].columns ?? []);
    const after = names[1].length > 0 ? names[1] : this.#usualAfter();
    const taken = new Set([this.shape.column]);
    const cells = new Map<string, OutputColumn>();
    for (const pair of pairColumns(plan.comparison, before, after)) {
      const name = claimName(pair.name, taken);
      const side = type === 'added' ? 1 : type === 'removed' ? 0 : this.#winner(pair, before);
      const index = side === 0 ? pair.left : pair.right;
      if (index >= 0) cells.set(name, { name, side, index });
      else if (type !== 'removed' || sides[1].columns) cells.set(name, { name, value: null });
    }
    for (const name of firstColumns[1]) taken.add(name);
    for (const field of this.shape.returnFields ?? []) {
      const own = before[this.#find(before, field)] ?? field;
      const clashes = [after, firstColumns[1]].some((known) => this.#find(known, field) >= 0);
      const name = clashes ? claimName(own, taken) : own;
      cells.set(name, this.#pick(name, names, 0, field));
    }
    return [...cells.values()];
  }

  /** After's columns, for a row that it lacks. */
  #usualAfter(): readonly string[] {
    const { firstColumns, plan } = this.engine;
    const renamedKeys = plan.comparison.keyColumns.filter(([before, after]) => before !== after);
    return [...new Set([...firstColumns[1], ...renamedKeys.map(([, after]) => after)])];
  }

  /** The side that gives a column its value in a matched pair. */
  #winner({ name, left, right, isKey }: ColumnPair, before: readonly string[]): number {
    if (left < 0) return 1;
    if (this.shape.prefer === 'before') return 0;
    // A compared column that after lacks has become null. Any other that it lacks keeps its value.
    if (right < 0) return isCompared(this.engine.plan.comparison, name) ? 1 : 0;
    return isKey && this.#needsOldSpelling(before[left]) ? 0 : 1;
  }

  /** Written as text, after's key 1.5 would no longer find the untyped row 1.50 that it matched. */
  #needsOldSpelling(keyColumn: string): boolean {
    const [before, after] = this.engine.sides;
    if (before.typed || !after.typed || !this.output.encoder?.tabular) return false;
    const { type = 'text', ignoreCase } = before.key.fields.find(({ path }) => path[0] === keyColumn)?.reading ?? {};
    return type !== 'text' && type !== 'date' && !ignoreCase;
  }

  #selected(select: readonly Selected[], merged: OutputColumn[], names: Names): OutputColumn[] {
    const mergedNames = merged.map(({ name }) => name);
    const taken = new Set([this.shape.column]);
    return select.map(({ name: given, source }) => {
      const cell = merged[this.#find(mergedNames, source)];
      const { side, column } = cell ? { side: undefined, column: source } : splitSource(source);
      const name = claimName(given ?? column, taken);
      return side === undefined ? { ...(cell ?? { value: null }), name } : this.#pick(name, names, side, column);
    });
  }

  #pick(name: string, names: Names, side: number, column: string): OutputColumn {
    const index = this.#find(names[side], column);
    return index < 0 ? { name, value: null } : { name, side, index };
  }

  /** A side without columns had no rows to tell by. */
  #checkNamed(names: Names): void {
    const { returnFields = [], select = [] } = this.shape;
    const merged = this.#merged('changed', names).map(({ name }) => name);
    const check = (option: string, column: string, side?: number) => {
      const known = side === undefined ? merged : names[side];
      const canTell = side === undefined ? names.every(({ length }) => length > 0) : known.length > 0;
      if (!canTell || this.#find(known, column) >= 0) return;
      throw unknownColumn(option, column, known, side === undefined ? undefined : this.engine.sides[side].place);
    };
    for (const field of returnFields) check('returnFields', field, 0);
    for (const { source } of select) {
      const { side, column } = splitSource(source);
      if (this.#find(merged, source) < 0) check('select', column, side);
    }
  }

  #find(names: readonly string[], name: string): number {
    const find = this.#finders.get(names) ?? nameFinder(this.engine.plan.comparison.naming, names);
    this.#finders.set(names, find);
    return find(name);
  }
}
