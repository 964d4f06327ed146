import { equalNumbers, parseNumber } from '../../values/number.js';
import { type Column, type ColumnType, integerRange, Misfit, type Table, type TableName } from '../column.js';
import { doubleQuoted } from '../dialect.js';
import type { Connection } from './connection.js';

const INTEGERS = integerRange(64);
/** A double holds any fifteen digits. */
const SURELY_HELD = /^[-\d.]{1,15}$/;

export interface SqliteTable extends Table {
  /** The columns that identify a row. */
  rowId: string[];
}

/** A declared type gives a column its affinity, by SQLite's rules in their order. Then its usual meaning counts. */
export function columnType(declared: string, isStrict = true): ColumnType {
  const type = declared.toUpperCase();
  if (type.includes('INT') && !/INTERVAL|POINT/.test(type)) return { kind: 'integer', range: INTEGERS };
  if (/CHAR|CLOB|TEXT/.test(type)) return { kind: 'text' };
  if (/BLOB|BINARY|BYTEA/.test(type)) return { kind: 'binary' };
  if (type === '' || (type === 'ANY' && isStrict)) return { kind: 'any', settle: keepNumber };
  if (/REAL|FLOA|DOUB/.test(type)) return { kind: 'double', settle: keepNumber };
  if (type.startsWith('BOOL')) return { kind: 'boolean' };
  if (/^(?:DATETIME|TIMESTAMP)/.test(type)) return { kind: 'timestamp' };
  if (type === 'DATE') return { kind: 'date' };
  if (/^TIME\b/.test(type)) return { kind: 'time' };
  if (type === 'UUID') return { kind: 'uuid' };
  if (type.startsWith('JSON')) return { kind: 'json', settle: keepNumber };
  const decimal = /^(?:DEC|NUM)\w*(?:\s*\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\))?/.exec(type);
  if (!decimal) return { kind: 'text', settle: keepDigits };
  const [, precision, scale = 0] = decimal;
  return { kind: 'decimal', settle: keepNumber, ...(precision && { scale: +scale, wholeDigits: +precision - +scale }) };
}

/** A number is held as a 64-bit integer or as a double, and NaN as null. */
function keepNumber(text: string): string {
  if (text === 'NaN') throw new Misfit('SQLite has no NaN');
  const number = SURELY_HELD.test(text) ? undefined : parseNumber(text);
  if (number === undefined || equalNumbers(number, Number(text))) return text;
  if (typeof number === 'bigint' && number >= INTEGERS[0] && number <= INTEGERS[1]) return text;
  throw new Misfit(`SQLite would make it ${Number(text)}. Declare the column as TEXT`);
}

/** Under a type that SQLite does not know, text that looks like a number becomes one. */
function keepDigits(text: string): string {
  const number = parseNumber(text.trim());
  if (number === undefined || String(Number(text)) === text) return text;
  throw new Misfit(`SQLite would make it ${Number(text)}. Declare the column as TEXT`);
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
