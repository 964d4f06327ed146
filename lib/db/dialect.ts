import type { Scope } from '../scope.js';
import type { Cell, Column, Table, TableName } from './column.js';

export type Purpose = 'read' | 'write';

/** A kind of constraint between rows. */
export type BrokenRule = 'unique' | 'reference';

/** All that differs between databases. */
export interface Dialect {
  /**
   * Connects by URL, or borrows the caller's pool or connection, and begins a transaction. When the scope closes, all
   * that is not committed is undone, and what was borrowed goes back as it was found.
   */
  connect(database: string | object, scope: Scope, purpose: Purpose): Promise<Session>;
}

/** The rows of a query. A value is text, null, bytes or a native number. */
export interface Result {
  columns: Column[];
  /** A batch of a few megabytes at most, or undefined at the end. */
  next(): Promise<unknown[][] | undefined>;
}

export interface Dump {
  /** One that is undefined is null. */
  columns: readonly (Column | undefined)[];
  /** In these at least, null is an empty cell and "" is in quotes. */
  keys: readonly Column[];
  /** The query after its FROM. */
  from: string;
}

/** One transaction. Its calls come one at a time, but for `respell`, and throw the driver's own errors. */
export interface Session {
  readonly syntax: Syntax;
  /** The tables and views of this name in any letter case. `isDefault` marks those that need no schema before it. */
  findTables(name: string): Promise<(TableName & { isDefault: boolean })[]>;
  describe(table: TableName): Promise<Table>;
  /** Waits until no other sync holds the table. What is read afterwards includes their work. */
  lock(table: Table): Promise<void>;
  /** Returns the number of rows that the statement matched. */
  run(sql: string): Promise<number>;
  select(sql: string): Promise<Result>;
  /** For a user's query, where `select` would give some type with less than all its digits. */
  selectGiven?(sql: string): Promise<Result>;
  /** Gives `take` rows as CSV without a header, and returns their count. */
  dump(rows: Dump, take: (bytes: Uint8Array) => void): Promise<number>;
  /** Inserts pieces of `encodeLine` text into a table, which is given as SQL. Returns the number of rows. */
  load(into: string, columns: readonly Column[], pieces: Iterable<string>): Promise<number>;
  /** For columns of kind `other`: the texts as the column would give them back. Throws a Misfit rather than round. */
  respell?(column: Column, cells: Cell[], round: boolean): Promise<Cell[]>;
  /**
   * Where a table may hold one key in several spellings: returns what gives the keys in a stage, which are its first
   * columns, the spelling that they have in the table.
   */
  keyAligner?(table: string, keys: readonly Column[]): ((stage: Stage) => Promise<unknown>) | undefined;
  /** Says that the key may have no index, so that no join is to look rows up one by one. */
  avoidLookups?(): Promise<unknown>;
  /** Keeps the ids that the database makes later clear of those that were inserted into these columns. */
  advanceSequences?(table: Table, columns: readonly Column[]): Promise<void>;
  /** Whether the error is about some row's values, and leaves the transaction able to go back to a savepoint. */
  isRowFault(error: unknown): boolean;
  /** The kind of constraint that the error is about, if it is one between rows. */
  brokenRule(error: unknown): BrokenRule | undefined;
  commit(): Promise<void>;
}

/** A temporary table, whose columns have the types of some of the target's. */
export interface Stage {
  name: string;
  columns: Column[];
  drop(): Promise<unknown>;
}

/** A statement that joins a table with a stage. All of it is SQL. */
export interface Join {
  table: string;
  stage: string;
  condition: string;
}

/** A column of the table, and the SQL of its new value. */
export type Assignment = readonly [column: Column, value: string];

export interface Syntax {
  name(identifier: string): string;
  /** What selects the column with no loss. */
  value(column: Column): string;
  stageName(table: Table, name: string): string;
  /** `keys` are the columns of `select` by which rows are looked up. */
  createStage(stage: string, select: string, keys: readonly Column[]): string;
  /** Run once a stage is loaded. */
  analyzeStage?(stage: string, keys: readonly Column[]): string;
  dropStage(stage: string): string;
  /** True only for the very same text, whatever the collation. */
  sameText(left: string, right: string): string;
  /** For a key that may have no index: a condition for the stage's rows that match no row, and what to run first. */
  unmatched?(join: Join): { first: string[]; condition: string };
  delete(join: Join, table: Table): string;
  update(join: Join, assignments: readonly Assignment[]): string;
  /** What comes before the SELECT or VALUES. */
  insertInto(into: string, columns: readonly Column[]): string;
}

export function doubleQuoted(identifier: string): string {
  return `"${identifier.replaceAll('"', '""')}"`;
}

/** What PostgreSQL and SQLite spell alike. `policy` follows INSERT and UPDATE. */
export function standardSyntax(policy = '') {
  const value = ({ name }: Column) => doubleQuoted(name);
  return {
    name: doubleQuoted,
    value,
    createStage: (stage, select) => `CREATE TABLE ${stage} AS ${select}`,
    dropStage: (stage) => `DROP TABLE ${stage}`,
    update({ table, stage, condition }, assignments) {
      const pairs = assignments.map(([column, sql]) => `${value(column)} = ${sql}`);
      return `UPDATE${policy} ${table} SET ${pairs} FROM ${stage} WHERE ${condition}`;
    },
    insertInto: (into, columns) => `INSERT${policy} INTO ${into} (${columns.map(value)})`,
  } satisfies Partial<Syntax>;
}

export function qualified(syntax: Syntax, { schema, name }: TableName): string {
  return `${syntax.name(schema)}.${syntax.name(name)}`;
}

export const STAGE = 'rowdiff_stage';
/** The stage of one row that holds the value by which rows are marked as deleted. */
export const MARK_STAGE = 'rowdiff_mark';
