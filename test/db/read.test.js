import { describe, expect, test } from 'vitest';
import { diff, readRows } from '../../index.ts';
import { DIALECTS, database, failure, has, SALES_ROWS, sales, untilAlone } from './support/databases.js';

/** A hundred million rows, more than a test could hold or wait for. */
const ENDLESS = {
  sqlite: 'WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 1e8) SELECT n FROM c',
  postgres: 'SELECT generate_series(1, 100000000) AS n',
  mysql: 'SELECT seq AS n FROM seq_1_to_100000000',
};

describe.each(DIALECTS)('%s', (dialect) => {
  test('streams a result, and lets go of the connection when the reader stops', async () => {
    const db = await database(dialect);
    expect(await readRows(db.url, { query: ENDLESS[dialect] }).take(2).toArray()).toEqual([{ n: 1 }, { n: 2 }]);
    await untilAlone(dialect, db);
  });

  test('compares a table with a query on one connection', async () => {
    const { client } = await sales(dialect);
    const after = readRows(client, { query: 'SELECT * FROM sales WHERE id <> 2;' });
    expect(await diff({ key: 'id', before: readRows(client, { table: 'SALES' }), after }).toArray()).toEqual([
      { type: 'removed', key: { id: 2 }, before: { id: 2, name: 'pear', units: 20 } },
    ]);
  });

  test.for([
    ['a missing table', { table: 'sold' }, 'UNKNOWN_TABLE'],
    ['a bad query', { query: 'SELECT colour FROM sales' }, 'DATABASE_FAILED'],
    ['a statement that writes', { query: 'DELETE FROM sales RETURNING id' }, 'DATABASE_FAILED'],
    ['a name twice', { query: 'SELECT id, name AS id FROM sales' }, 'BAD_HEADER'],
  ])('refuses %s', async ([, options, code]) => {
    const db = await sales(dialect);
    for (const from of [db.url, db.client]) expect((await failure(readRows(from, options).toArray())).code).toBe(code);
    expect(await db.all()).toEqual(SALES_ROWS);
  });
});

test.for(
  [
    ['postgres', 'SHOW TimeZone', 'Asia/Kathmandu'],
    ['mysql', 'SELECT @@time_zone, @@sql_mode', '+05:45|ANSI_QUOTES'],
  ].filter(([dialect]) => has(dialect)),
)("gives a connection to %s back with the caller's settings", async ([dialect, sql, settings]) => {
  const db = await sales(dialect);
  await readRows(db.client, { table: 'sales' }).toArray();
  expect(await db.rows(sql)).toEqual([settings]);
});

test
  .runIf(has('mysql'))
  .for([
    'SELECT * FROM t ORDER BY v DESC;',
    'WITH u AS (SELECT * FROM t) SELECT * FROM u ORDER BY v DESC',
    'WITH u AS (SELECT * FROM t) SELECT * FROM u ORDER BY v DESC LIMIT 2 -- all',
  ])('gives every digit of a FLOAT, in the order of %s', async (query) => {
  const db = await database(
    'mysql',
    "CREATE TABLE t (v FLOAT, ok BOOLEAN, doc JSON); INSERT INTO t VALUES (1234.567, 1, '[1]'), (1234.568, 0, NULL)",
  );
  expect(await readRows(db.url, { query }).toArray()).toEqual([
    { v: 1234.568, ok: false, doc: null },
    { v: 1234.567, ok: true, doc: [1] },
  ]);
});

test.runIf(has('mysql'))('a result that the server breaks off is an error, not an end', async () => {
  const db = await database('mysql');
  const rows = readRows(db.url, { query: ENDLESS.mysql })[Symbol.asyncIterator]();
  await rows.next();
  const [id] = await db.rows(
    'SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()',
  );
  await db.run(`KILL ${id}`);
  const drain = async () => {
    while (!(await rows.next()).done);
  };
  expect((await failure(drain())).code).toBe('DATABASE_FAILED');
});
