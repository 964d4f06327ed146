import type { Statement } from 'better-sqlite3';
import type { Scope } from '../../scope.js';
import { parseBytes } from '../../values/kind.js';
import type { Cell, ColumnKind } from '../column.js';
import type { BrokenRule, Purpose, Result, Session } from '../dialect.js';
import { decodeCells } from '../lines.js';
import { describe, findTables, resolvesConflicts } from './catalog.js';
import { Connection } from './connection.js';
import { keyAligner } from './key-spelling.js';
import { createSyntax, csvLine } from './syntax.js';
import { columnType } from './types.js';

const BATCH_LENGTH = 128 * 1024;
const CELLS_A_STATEMENT = 512;
/** Others go as text, which an integer column converts exactly. SQLite's reading of a fraction can be a bit off. */
const NATIVE_KINDS: ColumnKind[] = ['binary', 'any', 'decimal', 'double'];
const RULES: Record<string, BrokenRule> = {
  SQLITE_CONSTRAINT_UNIQUE: 'unique',
  SQLITE_CONSTRAINT_PRIMARYKEY: 'unique',
  SQLITE_CONSTRAINT_FOREIGNKEY: 'reference',
  // ON DELETE RESTRICT works as a trigger.
  SQLITE_CONSTRAINT_TRIGGER: 'reference',
};

export async function connect(database: string | object, scope: Scope, purpose: Purpose): Promise<Session> {
  const connection = await Connection.open(database, scope, purpose);
  const syntax = createSyntax();
  const run = (sql: string) => connection.use((db) => db.prepare(sql).run().changes);
  const prepare = (sql: string) => connection.use((db) => db.prepare(sql).safeIntegers());

  /** Returns what reads the next batch. Only the first can find the file locked. */
  function batches<Row>(statement: Statement, lengthOf: (row: Row) => number): () => Promise<Row[] | undefined> {
    let rows: Iterator<unknown> | undefined;
    scope.defer(() => rows?.return?.());
    return () =>
      connection.use(() => {
        const iterator = rows ?? statement.iterate();
        const batch: Row[] = [];
        for (let length = 0; length < BATCH_LENGTH; ) {
          const { done, value } = iterator.next();
          rows = iterator;
          if (done) break;
          batch.push(value as Row);
          length += lengthOf(value as Row);
        }
        return batch.length > 0 ? batch : undefined;
      });
  }

  return {
    syntax,
    run,
    findTables: (name) => findTables(connection, name),
    async describe(table) {
      // Under a table's own ON CONFLICT REPLACE, one row would silently push out another. Others need no policy,
      // which would also overrule those in their triggers.
      if (await resolvesConflicts(connection, table)) Object.assign(syntax, createSyntax(' OR ABORT'));
      return describe(connection, table);
    },
    async lock() {
      await run('ROLLBACK');
      await run('BEGIN IMMEDIATE');
    },
    async select(sql): Promise<Result> {
      const statement = await prepare(sql);
      if (!statement.reader || !statement.readonly) throw new Error('the statement is not a SELECT');
      const columns = statement
        .columns()
        .map(({ name, type }) => ({ name, type: type ?? '', ...columnType(type ?? '') }));
      const lengthOf = (row: unknown[]) =>
        row.reduce((sum: number, value) => sum + 8 + ((value as string)?.length ?? 0), 0);
      return { columns, next: batches(statement.raw(), lengthOf) };
    },
    async dump(rows, take) {
      const statement = await prepare(`SELECT ${csvLine(rows)} FROM ${rows.from}`);
      const next = batches(statement.pluck(), (line: string) => line.length + 1);
      let count = 0;
      for (let lines = await next(); lines; lines = await next()) {
        count += lines.length;
        take(Buffer.from(`${lines.join('\n')}\n`));
      }
      return count;
    },
    async load(into, columns, pieces) {
      const insert = syntax.insertInto(into, columns);
      const row = `(${columns.map(() => '?')})`;
      const native = [...columns.entries()].filter(([, { kind }]) => NATIVE_KINDS.includes(kind));
      const statements = new Map<number, Statement>();
      let count = 0;
      for (const cells of insertBatches(pieces, columns.length)) {
        const rows = cells.length / columns.length;
        if (!statements.has(rows)) statements.set(rows, await prepare(`${insert} VALUES ${Array(rows).fill(row)}`));
        const values: unknown[] = cells;
        for (const [first, { kind }] of native) {
          for (let at = first; at < cells.length; at += columns.length) values[at] = nativeValue(kind, cells[at]);
        }
        count += await connection.use(() => (statements.get(rows) as Statement).run(values).changes);
      }
      return count;
    },
    isRowFault: (error) => /^SQLITE_(?:CONSTRAINT|MISMATCH|TOOBIG)/.test(Object(error).code),
    brokenRule: (error) => RULES[Object(error).code],
    keyAligner: (table, keys) => keyAligner(connection, table, keys),
    commit: async () => void (await run('COMMIT')),
  };
}

/** Cuts pieces into the cells of INSERT statements. Their rows are a power of two, so that few have to be prepared. */
function* insertBatches(pieces: Iterable<string>, width: number): Generator<Cell[]> {
  for (const piece of pieces) {
    const cells = decodeCells(piece);
    for (let at = 0; at < cells.length; ) {
      const rows = Math.max(Math.floor(Math.min(cells.length - at, CELLS_A_STATEMENT) / width), 1);
      const end = at + width * 2 ** (31 - Math.clz32(rows));
      yield cells.slice(at, end);
      at = end;
    }
  }
}

function nativeValue(kind: ColumnKind, cell: Cell): unknown {
  if (cell === null) return cell;
  if (kind === 'binary') return parseBytes(cell) ?? cell;
  if (kind === 'any' && cell[0] === '"') return JSON.parse(cell);
  if (kind !== 'double' && /^-?\d{1,19}$/.test(cell) && BigInt.asIntN(64, BigInt(cell)) === BigInt(cell))
    return BigInt(cell);
  const number = Number(cell);
  return Number.isNaN(number) ? (parseBytes(cell) ?? cell) : number;
}
