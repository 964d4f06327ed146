import { badOption, failAt, quote, RowdiffError } from '../../errors.js';
import { Scope } from '../../scope.js';
import { type Column, holdsInstants, type Table } from '../column.js';
import { connect } from '../connect.js';
import { MARK_STAGE, qualified, type Session, type Stage } from '../dialect.js';
import { databaseFailure, unwritten } from '../failures.js';
import { findTable, tablePlace } from '../find-table.js';
import { encodeLine } from '../lines.js';
import { type Constant, type Mapping, mapColumns } from './mapping.js';
import type { WriteSettings } from './options.js';

/** A table that is being written, inside its transaction. */
export class Target {
  /** The table as SQL. */
  readonly name: string;
  /** Whether the key holds the whole primary key. */
  readonly hasUniqueKey: boolean;
  /** SQL conditions: for the rows in the slice, for those marked as deleted, and for the rows in the slice that are not. */
  readonly inSlice: string;
  isMarked = '1 = 0';
  isLive: string;
  #markStage: Stage | undefined;

  private constructor(
    readonly session: Session,
    readonly table: Table,
    readonly mapping: Mapping,
    readonly settings: WriteSettings,
  ) {
    this.name = qualified(session.syntax, table);
    const { primaryKey } = table;
    this.hasUniqueKey =
      primaryKey.length > 0 && primaryKey.every((part) => mapping.keys.some(({ column }) => column.name === part));
    // The line break ends any comment.
    this.inSlice = this.isLive = settings.where === undefined ? '1 = 1' : `(${settings.where}\n)`;
  }

  /** Runs `work` on the table, which is locked unless the run is dry. What it has not committed by its end is undone. */
  static async use(
    settings: WriteSettings,
    names: readonly string[],
    outer: Scope,
    work: (target: Target, scope: Scope) => Promise<void>,
  ): Promise<void> {
    const file = tablePlace(settings.table);
    const scope = new Scope(outer.meter);
    outer.defer(() => scope.close());
    try {
      const session = await connect(settings.target, scope, 'write').catch((cause) => {
        throw databaseFailure(cause, 'Check the URL, and that the database is there.', file);
      });
      const table = await findTable(session, settings.table).catch(failAt({ file }));
      if (table.noRollback)
        throw new RowdiffError('NO_ROLLBACK', `a failed write could not be undone, as ${table.noRollback}`, { file });
      const target = new Target(session, table, mapColumns(table, names, settings), settings);
      if (!settings.dryRun) await session.lock(table);
      if (target.mapping.mark) await target.#stageMark(target.mapping.mark);
      await work(target, scope);
    } catch (cause) {
      throw unwritten(cause, settings.table);
    } finally {
      await scope.close();
    }
  }

  /** The column as SQL that no stage can be mistaken for. */
  column({ name }: Column): string {
    return `${this.name}.${this.session.syntax.name(name)}`;
  }

  /** Its columns have names that the user's SQL cannot mean. The first `keyCount` are for looking rows up. */
  async createStage(shortName: string, like: readonly Column[], keyCount: number): Promise<Stage> {
    const { session } = this;
    const { syntax } = session;
    const name = syntax.stageName(this.table, shortName);
    const columns = like.map((column, index) => ({ ...column, name: `${shortName}_${index}` }));
    const values = like.map((column, index) => `${this.column(column)} AS ${columns[index].name}`);
    await session.run(
      syntax.createStage(name, `SELECT ${values.join(', ')} FROM ${this.name} LIMIT 0`, columns.slice(0, keyCount)),
    );
    return { name, columns, drop: () => session.run(syntax.dropStage(name)) };
  }

  /** The number of rows that meet an SQL condition. */
  async count(condition: string): Promise<number> {
    const { next } = await this.session.select(`SELECT COUNT(*) FROM ${this.name} WHERE ${condition}`);
    const rows = await next();
    await next();
    return Number(rows?.[0][0]);
  }

  async commit(): Promise<void> {
    await this.#markStage?.drop();
    await this.session.commit().catch((cause) => {
      if (this.session.isRowFault(cause)) throw cause;
      const cure = 'The table has either all the changes or none. Run it again to be sure.';
      throw databaseFailure(cause, cure, tablePlace(this.settings.table));
    });
  }

  /** A time marks a row whatever its value, as each run sets another. */
  async #stageMark({ column, cell }: Constant): Promise<void> {
    const isTime = holdsInstants(column);
    if (cell === null || (isTime && column.notNull)) {
      const cause =
        cell === null ? 'its value is null' : `${quote(column.name)} cannot be null in a row that is not deleted`;
      throw badOption(`"softDelete" cannot tell marked rows from others: ${cause}. Use a flag, as in deleted=true.`);
    }
    if (isTime) {
      this.isMarked = `${this.column(column)} IS NOT NULL`;
    } else {
      const stage = await this.createStage(MARK_STAGE, [column], 0);
      await this.session.load(stage.name, stage.columns, [encodeLine([cell])]);
      this.#markStage = stage;
      this.isMarked = `COALESCE(${this.column(column)} = (SELECT ${stage.columns[0].name} FROM ${stage.name}), FALSE)`;
    }
    this.isLive = `${this.inSlice} AND NOT (${this.isMarked})`;
  }
}
