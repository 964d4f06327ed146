import { createHash } from 'node:crypto';
import type { Scope } from '../../scope.js';
import type { Column } from '../column.js';
import { type BrokenRule, MARK_STAGE, type Purpose, qualified, type Result, type Session, STAGE } from '../dialect.js';
import { decodeCells } from '../lines.js';
import { describe, findTables } from './catalog.js';
import { ALL_ROWS, Connection } from './connection.js';
import { csvLine, isBits, syntax, valueRows } from './syntax.js';
import { fieldColumn } from './types.js';

const YEAR_SECONDS = 31_536_000;
/** Errors about a row that have no state of their own: a value cut short, no default, bad text, and MySQL's CHECK. */
const ROW_ERRORS = [1265, 1364, 1366, 3819];
/** A user who lacks rights on the other table gets 1216 and 1217. */
const RULES: Record<number, BrokenRule> = {
  1062: 'unique',
  1216: 'reference',
  1217: 'reference',
  1451: 'reference',
  1452: 'reference',
};

export async function connect(database: string | object, scope: Scope, purpose: Purpose): Promise<Session> {
  const connection = await Connection.open(database, scope, purpose);
  return {
    syntax,
    findTables: (name) => findTables(connection, name),
    async describe(name) {
      const table = await describe(connection, name);
      // A rollback does not drop them.
      const drops = [STAGE, MARK_STAGE].map((stage) => syntax.dropStage(syntax.stageName(table, stage)));
      if (purpose === 'write') connection.undo.push(...drops);
      return table;
    },
    // LOCK TABLES would keep out readers. A lock by name holds back only other syncs.
    async lock(table) {
      const name = `'rowdiff ${createHash('sha1').update(qualified(syntax, table)).digest('hex')}'`;
      connection.undo.unshift(`DO RELEASE_LOCK(${name})`);
      await connection.run('ROLLBACK');
      const [[isHeld]] = await connection.texts(`SELECT GET_LOCK(${name}, ${YEAR_SECONDS})`, []);
      if (isHeld !== '1') throw new Error('the wait for another sync of this table was broken off');
      await connection.run('START TRANSACTION');
    },
    async run(sql) {
      const { affectedRows, info } = await connection.run(sql);
      // A client without the FOUND_ROWS flag is told the rows that changed. Those that matched come first in the text.
      return sql.startsWith('UPDATE') ? Number(/\d+/.exec(info)?.[0] ?? affectedRows) : affectedRows;
    },
    select: (sql) => select(connection, sql),
    selectGiven: (sql) => selectGiven(connection, sql),
    async dump({ columns, from }, take) {
      const { next } = await connection.stream(`SELECT CONCAT(${csvLine(columns)}, X'0A') FROM ${from}`);
      let count = 0;
      for (let rows = await next(); rows; rows = await next()) {
        const lines = rows.map(([line]) => line as Buffer);
        if (lines.includes(null as never)) throw new Error('a row is longer than max_allowed_packet');
        count += lines.length;
        take(Buffer.concat(lines));
      }
      return count;
    },
    // LOAD DATA LOCAL would turn errors into warnings, and many servers forbid it.
    async load(into, columns, pieces) {
      const insert = syntax.insertInto(into, columns);
      let count = 0;
      let sent: Promise<unknown> | undefined;
      for (const piece of pieces) {
        // Made while the server takes the one before. The driver would encode parameters while the server waits.
        const sql = `${insert} VALUES ${valueRows(columns, decodeCells(piece), connection.hasEscapes)}`;
        await sent;
        sent = connection.run(sql).then(({ affectedRows }) => {
          count += affectedRows;
        });
        sent.catch(() => {});
      }
      await sent;
      return count;
    },
    isRowFault: (error) => /^(?:2[23]|45)/.test(Object(error).sqlState) || ROW_ERRORS.includes(Object(error).errno),
    brokenRule: (error) => RULES[Object(error).errno],
    commit: async () => void (await connection.run('COMMIT')),
  };
}

async function select(connection: Connection, sql: string): Promise<Result> {
  const { fields, next } = await connection.stream(sql);
  const columns = fields.map(fieldColumn);
  const readers = columns.map(bytesReader);
  return {
    columns,
    next: async () => (await next())?.map((row) => row.map((bytes, index) => bytes && readers[index](bytes))),
  };
}

/** The server prints a FLOAT to six digits, so a query that has one is put inside another. */
async function selectGiven(connection: Connection, sql: string): Promise<Result> {
  // An inner query keeps its order only under a LIMIT, and cannot have two.
  for (const limit of [`LIMIT ${ALL_ROWS}`, '']) {
    const rows = `(${sql.replace(/;\s*$/, '')}\n${limit}) AS rowdiff_query`;
    const probe = await select(connection, `SELECT * FROM ${rows} LIMIT 0`).catch(() => undefined);
    if (!probe) continue;
    await probe.next();
    if (!probe.columns.some(({ kind }) => kind === 'float')) break;
    return {
      ...(await select(connection, `SELECT ${probe.columns.map(syntax.value)} FROM ${rows}`)),
      columns: probe.columns,
    };
  }
  return select(connection, sql);
}

function bytesReader(column: Column): (bytes: Buffer) => unknown {
  if (isBits(column)) return (bytes) => String(BigInt(`0x${bytes.toString('hex')}`));
  // The bytes are a view of a whole chunk from the network.
  return column.kind === 'binary' ? (bytes) => Buffer.from(bytes) : (bytes) => bytes.toString();
}
