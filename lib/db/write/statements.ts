import { type Column, holdsInstants } from '../column.js';
import type { Assignment, Stage } from '../dialect.js';
import type { Constant } from './mapping.js';
import type { Target } from './target.js';

/**
 * The statements that bring the rows of a stage into the table. Each takes the rows whose keys have one pattern of
 * nulls: a test that also takes null for equal to null would use no index.
 */
export class Statements {
  readonly #target: Target;
  readonly #stage: Stage;
  /** The table's column for each of the stage's. The keys come first. */
  readonly #columns: readonly Column[];

  constructor(target: Target, stage: Stage, columns: readonly Column[]) {
    this.#target = target;
    this.#stage = stage;
    this.#columns = columns;
  }

  delete(nulls: string): string {
    const { session, table, isLive } = this.#target;
    return session.syntax.delete(this.#join(nulls, isLive), table);
  }

  /** A `fixed` column is assigned only if it `differs` in some row, which the database will then refuse. */
  update(nulls: string, differs: (column: Column) => boolean): string {
    const { session, isLive } = this.#target;
    return session.syntax.update(this.#join(nulls, isLive), this.#assignments(differs));
  }

  /** Rewrites the rows that are marked as deleted, and takes the mark off. */
  revive(nulls: string, mark: Constant): string {
    const { session, inSlice, isMarked } = this.#target;
    const usual = holdsInstants(mark.column) ? undefined : mark.column.defaultSql;
    const assignments = [...this.#assignments(() => false), [mark.column, opposite(mark) ?? usual ?? 'NULL'] as const];
    return session.syntax.update(this.#join(nulls, `${inSlice} AND ${isMarked}`), assignments);
  }

  /** Inserts the rows whose keys are not there. */
  async insert(nulls: string): Promise<string> {
    const { session, name, mapping, hasUniqueKey, inSlice } = this.#target;
    const pairs = this.#columns.flatMap((column, index) => (column.generated ? [] : [this.#assignment(index)]));
    const live = mapping.mark && opposite(mapping.mark);
    if (mapping.mark && live) pairs.push([mapping.mark.column, live]);
    const columns = pairs.map(([column]) => column);
    // A key that is taken outside the slice is better reported as that than as a broken constraint.
    const rows = await this.#unmatched(nulls, hasUniqueKey ? '1 = 1' : inSlice);
    return `${session.syntax.insertInto(name, columns)} SELECT ${pairs.map(([, value]) => value)} ${rows}`;
  }

  /** Selects the key of a row that is not in the slice. */
  async findOutside(nulls: string): Promise<string> {
    const keys = this.#stage.columns.slice(0, nulls.length).map(this.#target.session.syntax.value);
    return `SELECT ${keys.join(', ')} ${await this.#unmatched(nulls, this.#target.inSlice)} LIMIT 1`;
  }

  /** What follows a SELECT, which is to run next. */
  async #unmatched(nulls: string, condition: string): Promise<string> {
    const { session, hasUniqueKey } = this.#target;
    const pattern = [...nulls].map(
      (isNull, part) => `${this.#stage.columns[part].name} IS ${isNull === '1' ? '' : 'NOT '}NULL`,
    );
    const join = this.#join(nulls, condition);
    const linear = hasUniqueKey ? undefined : session.syntax.unmatched?.(join);
    for (const sql of linear?.first ?? []) await session.run(sql);
    const unmatched = linear?.condition ?? `NOT EXISTS (SELECT 1 FROM ${join.table} WHERE ${join.condition})`;
    return `FROM ${join.stage} WHERE ${pattern.join(' AND ')} AND ${unmatched}`;
  }

  #join(nulls: string, condition: string) {
    const target = this.#target;
    const parts = [...nulls].map((isNull, part) => {
      const column = this.#columns[part];
      const own = target.column(column);
      const staged = this.#stage.columns[part].name;
      if (isNull === '1') return `${own} IS NULL AND ${staged} IS NULL`;
      const isLoose = column.collates && !target.mapping.keys[part].ignoreCase;
      return `${own} = ${staged}${isLoose ? ` AND ${target.session.syntax.sameText(own, staged)}` : ''}`;
    });
    return { table: target.name, stage: this.#stage.name, condition: [...parts, condition].join(' AND ') };
  }

  /** A row that is all key is given its key again, so that it is still counted. */
  #assignments(differs: (column: Column) => boolean): Assignment[] {
    const keyCount = this.#target.mapping.keys.length;
    const assignments = this.#columns.flatMap((column, index) =>
      index < keyCount || (column.fixed && !differs(column)) ? [] : [this.#assignment(index)],
    );
    return assignments.length > 0 ? assignments : [this.#assignment(0)];
  }

  #assignment(index: number): Assignment {
    return [this.#columns[index], this.#stage.columns[index].name];
  }
}

/** Where the mark is one of two values, the other as SQL. */
function opposite({ column, cell }: Constant): string | undefined {
  if (cell !== '0' && cell !== '1') return undefined;
  if (column.kind === 'boolean') return cell === '1' ? 'FALSE' : 'TRUE';
  return column.kind === 'integer' && !column.defaultSql ? String(1 - Number(cell)) : undefined;
}
