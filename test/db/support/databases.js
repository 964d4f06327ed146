import { randomUUID } from 'node:crypto';
import Sqlite from 'better-sqlite3';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { inject, onTestFinished, vi } from 'vitest';
import { folder } from '../../support/files.js';

const SERVERS = inject('servers');

export const DIALECTS = ['sqlite', ...Object.keys(SERVERS)];
export const has = (dialect) => DIALECTS.includes(dialect);

/** Closes it after the test. */
function kept(handle) {
  onTestFinished(() => (handle.end ? handle.end() : handle.close()));
  return handle;
}

const OPENERS = {
  async sqlite() {
    const path = folder()('test.db');
    const client = kept(new Sqlite(path));
    client.pragma('journal_mode = WAL');
    client.pragma('synchronous = OFF');
    return {
      url: `sqlite:${path}`,
      path,
      schema: 'main',
      client,
      pool: () => kept(new Sqlite(path)),
      run: async (sql) => void client.exec(sql),
      values: async (sql) => client.prepare(sql).raw().safeIntegers().all(),
    };
  },
  async postgres(schema) {
    // Settings that would spoil a careless reader.
    const options = `-c search_path=${schema} -c TimeZone=Asia/Kathmandu -c DateStyle=German -c extra_float_digits=0`;
    const url = `${SERVERS.postgres}?options=${encodeURIComponent(options)}&application_name=${schema}`;
    const client = new pg.Client(url);
    await client.connect();
    await kept(client).query(`CREATE SCHEMA ${schema}`);
    const types = { getTypeParser: () => String };
    return {
      url,
      schema,
      client,
      pool: () => kept(new pg.Pool({ connectionString: url, max: 1 })),
      run: (sql) => client.query(sql),
      values: async (text) => (await client.query({ text, types, rowMode: 'array' })).rows,
    };
  },
  async mysql(schema) {
    const url = Object.assign(new URL(SERVERS.mysql), { pathname: schema }).href;
    const client = kept(await mysql.createConnection({ uri: SERVERS.mysql, multipleStatements: true }));
    await client.query(`CREATE DATABASE ${schema}; USE ${schema}; SET sql_mode = 'ANSI_QUOTES', time_zone = '+05:45'`);
    return {
      url,
      schema,
      client,
      pool: () => kept(mysql.createPool({ uri: url, connectionLimit: 1 })),
      run: (sql) => client.query(sql),
      values: async (sql) => (await client.query({ sql, rowsAsArray: true, typeCast: false }))[0],
    };
  },
};

/**
 * An empty database of its own for one test, after `sql` has run in it. `rows(sql)` gives each row of a query as its
 * values joined by bars, and reads them through the driver alone.
 */
export async function database(dialect, sql) {
  const db = await OPENERS[dialect](`t${randomUUID().replaceAll('-', '')}`);
  if (sql) await db.run(sql);
  const rows = async (query) => (await db.values(query)).map((row) => row.map(String).join('|'));
  return { ...db, rows };
}

const CONNECTIONS = {
  postgres: 'SELECT COUNT(*) FROM pg_stat_activity WHERE application_name = current_schema',
  mysql: 'SELECT COUNT(*) FROM information_schema.processlist WHERE db = DATABASE()',
};

/** Fails unless the test's own connection is soon the only one to its server's database. */
export async function untilAlone(dialect, { rows }) {
  const isAlone = async () => (await rows(CONNECTIONS[dialect]))[0] === '1';
  if (CONNECTIONS[dialect]) await vi.waitUntil(isAlone, { interval: 2, timeout: 10_000 });
}

export const SALES = `
  CREATE TABLE sales (id INTEGER PRIMARY KEY, name VARCHAR(20), units INTEGER);
  INSERT INTO sales VALUES (1, 'apple', 10), (2, 'pear', 20), (3, 'plum', 30), (4, 'fig', 40), (5, 'lime', 50)`;
export const SALES_ROWS = ['1|apple|10', '2|pear|20', '3|plum|30', '4|fig|40', '5|lime|50'];

/** Against SALES, two rows go, one comes and one changes. */
export const NEW_CSV = 'id,name,units\n6,kiwi,60\n1,apple,10\n3,plum,33\n5,lime,50\n';
export const NEW_ROWS = ['1|apple|10', '3|plum|33', '5|lime|50', '6|kiwi|60'];

/** The sales table, with what reads it and the options that name it. */
export async function sales(dialect, more = '') {
  const db = await database(dialect, `${SALES}${more && `; ${more}`}`);
  return { ...db, all: () => db.rows('SELECT * FROM sales ORDER BY id'), to: { target: db.url, table: 'sales' } };
}

/** A source of CSV text, as options of sync. */
export const csv = (text) => ({ source: [text], format: 'csv' });

/** The four counts, as in "+1 -2 ~1 =2". */
export const counts = ({ added, removed, changed, identical }) => `+${added} -${removed} ~${changed} =${identical}`;

/** Resolves with the error that the promise rejects with. */
export const failure = (promise) =>
  promise.then(
    () => Promise.reject(new Error('It did not fail.')),
    (error) => error,
  );
