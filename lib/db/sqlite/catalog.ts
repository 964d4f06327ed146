import type { Column, Table, TableName } from '../column.js';
import { doubleQuoted } from '../dialect.js';
import type { Connection } from './connection.js';
import { columnType } from './types.js';

export interface SqliteTable extends Table {
  /** The columns that identify a row. */
  rowId: string[];
}

export async function findTables(connection: Connection, name: string) {
  const tables = await connection.all<TableName>(
    'SELECT schema, name FROM pragma_table_list WHERE name = ? COLLATE NOCASE',
    name,
  );
  return tables.map((table) => ({ ...table, isDefault: table.schema === 'main' || tables.length === 1 }));
}

export async function resolvesConflicts(connection: Connection, { schema, name }: TableName): Promise<boolean> {
  const found = await connection.all<{ sql: string }>(
    `SELECT sql FROM ${doubleQuoted(schema)}.sqlite_master WHERE name = ?`,
    name,
  );
  return found.some(({ sql }) => /\bON\s+CONFLICT\b/i.test(sql));
}

interface Facts {
  name: string;
  type: string;
  notnull: number;
  dflt_value: string | null;
  pk: number;
  hidden: number;
}

export async function describe(connection: Connection, { schema, name }: TableName): Promise<SqliteTable> {
  const facts = await connection.all<Facts>('SELECT * FROM pragma_table_xinfo(?, ?) WHERE hidden <> 1', name, schema);
  const [{ type, wr: hasNoRowId, strict }] = await connection.all<{ type: string; wr: number; strict: number }>(
    'SELECT type, wr, strict FROM pragma_table_list WHERE name = ? AND schema = ?',
    name,
    schema,
  );
  const [{ journal_mode: journal }] = await connection.all<{ journal_mode: string }>(
    `PRAGMA ${doubleQuoted(schema)}.journal_mode`,
  );
  const references = await connection.all<{ on_delete: string }>(
    'SELECT on_delete FROM pragma_foreign_key_list(?, ?) WHERE "table" = ? COLLATE NOCASE',
    name,
    schema,
    name,
  );
  const primaryKey = facts.filter(({ pk }) => pk > 0).map(({ name }) => name);
  const columns = facts.map(
    ({ name, type, notnull, dflt_value: usual, pk, hidden }): Column => ({
      name,
      type,
      ...columnType(type, strict === 1),
      // An INTEGER PRIMARY KEY would turn null into a new id.
      notNull: notnull === 1 || (pk === 1 && primaryKey.length === 1 && type.toUpperCase() === 'INTEGER'),
      generated: hidden > 1,
      collates: true,
      defaultSql: usual === null ? undefined : `(${usual})`,
    }),
  );
  const rowId = ['rowid', '_rowid_', 'oid'].filter((alias) => !facts.some(({ name }) => name.toLowerCase() === alias));
  const causes = [
    type !== 'table' && `it is a ${type === 'view' ? 'view' : 'virtual table'}. Sync an ordinary table.`,
    journal === 'off' && 'its journal_mode is OFF. Set it to WAL.',
  ];
  return {
    schema,
    name,
    columns,
    primaryKey,
    selfReferences: references.map(({ on_delete: rule }) => ({ cascades: rule === 'CASCADE' })),
    rowId: hasNoRowId ? primaryKey : rowId.slice(0, 1),
    noRollback: causes.find(Boolean) || undefined,
  };
}
