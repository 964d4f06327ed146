import { Readable } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import { describeValue } from '../../keys/key.js';
import type { Scope } from '../../scope.js';
import { type Cell, type Column, Misfit, type Table } from '../column.js';
import { type BrokenRule, type Purpose, qualified, type Result, type Session } from '../dialect.js';
import { loadDriver } from '../failures.js';
import { ROUND_CURE } from '../values/fit-number.js';
import { describe, findTables, type PostgresColumn } from './catalog.js';
import { Connection, PACKAGES } from './connection.js';
import { csvValue, syntax } from './syntax.js';
import { columnType } from './types.js';

const FETCH_LENGTH = 2 ** 20;
const MOST_FETCHED = 4096;
const RULES: Record<string, BrokenRule> = { 23505: 'unique', 23503: 'reference', 23001: 'reference' };

const copyStreams = async () => (await loadDriver(() => import('pg-copy-streams'), PACKAGES)).default;

export async function connect(database: string | object, scope: Scope, purpose: Purpose): Promise<Session> {
  const connection = await Connection.open(database, scope, purpose);
  // A stage is in key order, so its look-ups are hardly random, and beat a hash join with the whole table.
  if (purpose === 'write') await connection.script('SET LOCAL random_page_cost = 1.1; SET LOCAL jit = off');
  const run = async (sql: string) => (await connection.query(sql)).rowCount ?? 0;
  return {
    syntax,
    run,
    findTables: (name) => findTables(connection, name),
    describe: (table) => describe(connection, table),
    // This mode keeps out other writers and itself, and no reader.
    lock: async (table) => void (await run(`LOCK TABLE ${qualified(syntax, table)} IN SHARE ROW EXCLUSIVE MODE`)),
    select: (sql) => select(connection, sql),
    dump: ({ columns, from }, take) =>
      dump(connection, `SELECT ${columns.map(csvValue).join(', ')} FROM ${from}`, take),
    async load(into, columns, pieces) {
      const copy = (await copyStreams()).from(`COPY ${into} (${columns.map(syntax.value).join(', ')}) FROM STDIN`);
      await connection.use((client) => pipeline(Readable.from(pieces, { highWaterMark: 1 }), client.query(copy)));
      return copy.rowCount;
    },
    respell: (column, cells, round) => respell(connection, column, cells, round),
    // With no statistics, or old ones, it would scan the table once for each row.
    avoidLookups: () => run('SET LOCAL enable_nestloop = off'),
    advanceSequences: (table, columns) => advanceSequences(connection, table, columns),
    // Data exceptions, broken constraints and views' check options, values too large to index, and triggers.
    isRowFault: (error) => /^(?:2[23]|44|54|P0)\w{3}$/.test(Object(error).code),
    brokenRule: (error) => RULES[Object(error).code],
    commit: () => connection.commit(),
  };
}

/** Each fetch is sized by the rows of the one before. */
async function select(connection: Connection, sql: string): Promise<Result> {
  await connection.query(`DECLARE rowdiff_rows NO SCROLL CURSOR FOR ${sql}`);
  const fetch = (count: number) => connection.query(`FETCH ${count} FROM rowdiff_rows`);
  const { fields } = await fetch(0);
  let count = 4;
  return {
    columns: fields.map(({ name, dataTypeID, dataTypeModifier }) => ({
      name,
      type: String(dataTypeID),
      ...columnType(dataTypeID, dataTypeModifier),
    })),
    async next() {
      const { rows } = await fetch(count);
      if (rows.length === 0) return void (await connection.query('CLOSE rowdiff_rows'));
      let length = 1;
      for (const row of rows) for (const value of row) length += value?.length ?? 0;
      count = Math.min(Math.ceil((count * FETCH_LENGTH) / length), count * 2, MOST_FETCHED);
      return rows;
    },
  };
}

async function dump(connection: Connection, select: string, take: (bytes: Uint8Array) => void): Promise<number> {
  const copy = Object.assign((await copyStreams()).to(`COPY (${select}) TO STDOUT (FORMAT csv)`), { callback() {} });
  const copied = connection.use((client) => finished(client.query(copy)));
  copied.catch((error) => copy.destroy(error));
  try {
    for await (const bytes of copy.iterator({ destroyOnReturn: false })) take(bytes);
  } finally {
    // A copy cannot be stopped, and a connection that is kept has to be read to its end.
    copy.resume();
    // pg wraps this, to stop the timer of a `query_timeout`, and the copy never calls it.
    copy.callback();
  }
  // The count follows the last row.
  await connection.script('');
  return copy.rowCount;
}

/** A cast would cut a value to the type's length. This reads it as COPY does. */
async function respell(connection: Connection, column: PostgresColumn, cells: Cell[], round: boolean): Promise<Cell[]> {
  const { type, exactType } = column;
  const exact = exactType && !round ? `given::${exactType}` : undefined;
  // A bare number counts the smallest unit of the column's own type.
  const isRounded = exact ? `given !~ '^ *[+-]?[0-9]+ *$' AND ${exact}::${type} <> ${exact}` : 'false';
  const { rows } = await connection.query(
    `SELECT cell, ${isRounded} FROM ROWS FROM (json_to_recordset($1) AS (cell ${type}, given text)) WITH ORDINALITY
     ORDER BY ordinality`,
    [JSON.stringify(cells.map((cell) => ({ cell, given: exact && cell })))],
  );
  const at = rows.findIndex(([, rounded]) => rounded === 't');
  if (at >= 0)
    throw new Misfit(`${describeValue(cells[at])} would become ${describeValue(rows[at][0])}. ${ROUND_CURE}`);
  return rows.map(([cell]) => cell);
}

async function advanceSequences(connection: Connection, table: Table, columns: readonly Column[]): Promise<void> {
  const name = qualified(syntax, table);
  for (const column of columns.filter(({ kind }) => kind === 'integer')) {
    const { rows } = await connection.query(
      `SELECT seqrelid FROM pg_sequence WHERE seqrelid = pg_get_serial_sequence($1, $2)::regclass AND seqincrement > 0
       AND has_sequence_privilege(seqrelid, 'UPDATE') AND has_sequence_privilege(seqrelid, 'USAGE, SELECT')`,
      [name, column.name],
    );
    if (rows.length === 0) continue;
    await connection.query(
      `SELECT setval(seqrelid, top) FROM pg_sequence, (SELECT max(${syntax.value(column)}) AS top FROM ${name}) AS ids
       WHERE seqrelid = $1 AND top BETWEEN coalesce(pg_sequence_last_value(seqrelid), seqstart) AND seqmax`,
      rows[0],
    );
  }
}
