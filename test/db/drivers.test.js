// Settings of a driver or a session that must not change a result.
import { pipeline } from 'node:stream/promises';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readRows, sync, writeChanges } from '../../index.ts';
import { counts, csv, database, has } from './support/databases.js';

const TABLE = `CREATE TABLE t (id INTEGER PRIMARY KEY, "é:a?" VARCHAR(40)); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')`;
const TEXT = "é漢😀 \\'); ? :a $& \\N \\";
const ROWS = [
  { id: 1, 'é:a?': 'a' },
  { id: 2, 'é:a?': TEXT },
  { id: 4, 'é:a?': null },
];

async function expectSound(db, client) {
  const to = { target: client, table: 't' };
  expect(counts(await sync({ ...to, ...csv(`id,é:a?\n1,a\n2,${TEXT}\n4,\n`) }))).toBe('+1 -1 ~1 =1');
  expect(counts(await sync({ ...to, source: ROWS }))).toBe('+0 -0 ~0 =3');
  await pipeline([{ _change: 'changed', ...ROWS[0] }], writeChanges(to));
  expect(await db.rows('SELECT * FROM t ORDER BY id')).toEqual(['1|a', `2|${TEXT}`, '4|null']);
  expect(await readRows(client, { query: 'SELECT * FROM t ORDER BY id' }).toArray()).toEqual(ROWS);
}

const PASSWORDS = [
  ['50%off', '50%off'],
  ['100%abc%', '100%abc%'],
  ['a%zz%2Fb c', 'a%zz/b c'],
];
const withLogin = (url, user, password) => url.replace(/\/\/[^@]*@/, `//${user}:${password}@`);

describe.runIf(has('mysql'))('mysql2', () => {
  test.for([
    [{ charset: 'latin1' }],
    [{ charset: 'utf8' }],
    [{ flags: ['-FOUND_ROWS'] }],
    [{ namedPlaceholders: true }],
    [{ nestTables: true }],
    [{ typeCast: () => 'cast' }],
    [{ queryFormat: (sql) => sql.replace(/:\w+/g, 'NULL') }],
    [{}, 'SET sql_select_limit = 2'],
    [{}, 'SET autocommit = 0'],
    [{}, "SET sql_mode = 'NO_BACKSLASH_ESCAPES'"],
    [{}, "SET sql_mode = 'ORACLE'"],
    [{ charset: 'gbk' }],
    [{}, "SET completion_type = 'CHAIN'"],
  ])('with %o %s', async ([options, setting = 'DO 0']) => {
    const db = await database('mysql', TABLE);
    const client = await mysql.createConnection({ uri: db.url, ...options });
    onTestFinished(() => client.end());
    await client.query(setting);
    const state = async () =>
      (await client.query("SELECT 'é', @@collation_connection, @@character_set_client, @@sql_select_limit"))[0];
    const before = await state();
    await expectSound(db, client);
    expect(await state()).toEqual(before);
    const [[closed, prepared]] = await client.query({
      sql: "SHOW STATUS WHERE variable_name IN ('Com_stmt_close', 'Com_stmt_prepare')",
      rowsAsArray: true,
      nestTables: false,
    });
    expect(closed[1]).toBe(prepared[1]);
  });

  test.for(PASSWORDS)('takes the password %s', async ([inUrl, password]) => {
    const db = await database('mysql', TABLE);
    await db.run(`GRANT SELECT ON t TO ${db.schema}@'127.0.0.1' IDENTIFIED BY '${password}'`);
    expect(await readRows(withLogin(db.url, db.schema, inUrl), { table: 't' }).toArray()).toHaveLength(3);
  });
});

describe.runIf(has('postgres'))('pg', () => {
  test.for([
    [{ binary: true }],
    [{ query_timeout: 61_000 }],
    [{ types: { getTypeParser: () => () => 'cast' } }],
    [{}, "SET client_encoding = 'LATIN1'"],
    [{}, "SET default_transaction_isolation = 'serializable'"],
  ])('with %o %s', async ([options, setting = '']) => {
    const db = await database('postgres', TABLE);
    const client = new pg.Client({ connectionString: db.url, ...options });
    await client.connect();
    onTestFinished(() => client.end());
    await client.query(setting);
    const timers = vi.spyOn(globalThis, 'setTimeout');
    onTestFinished(() => timers.mockRestore());
    await expectSound(db, client);
    const isLeft = ({ value }, at) => timers.mock.calls[at][1] === 61_000 && !value._destroyed;
    expect(timers.mock.results.filter(isLeft)).toEqual([]);
  });

  test('reads intervals in one style, which any server reads alike', async () => {
    const { client } = await database('postgres', "SET IntervalStyle = 'sql_standard'");
    expect(await readRows(client, { query: "SELECT -interval '1 day 2 hours' AS v" }).toArray()).toEqual([
      { v: '-1 days -02:00:00' },
    ]);
  });

  test.for(PASSWORDS)('takes the password %s', async ([inUrl, password]) => {
    const db = await database('postgres');
    await db.run(`CREATE USER ${db.schema} PASSWORD '${password}'`);
    expect(await readRows(withLogin(db.url, db.schema, inUrl), { query: 'SELECT 1 AS n' }).toArray()).toEqual([
      { n: 1 },
    ]);
  });
});
