import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setImmediate, setTimeout } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readRows, sync } from '../../index.ts';
import { BIN } from '../support/command.js';
import { folder } from '../support/files.js';
import {
  counts,
  csv,
  DIALECTS,
  database,
  failure,
  has,
  NEW_CSV,
  NEW_ROWS,
  SALES_ROWS,
  sales,
} from './support/databases.js';

/** `count` rows from the id `first`, which all have the same `n`. */
const rowsCsv = (first, count, n) =>
  `id,n\n${Array.from({ length: count }, (_, at) => `${first + at},${n}\n`).join('')}`;

async function numbers(dialect, rule = '') {
  const db = await database(dialect, `CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER ${rule})`);
  const to = { target: db.url, table: 't' };
  await sync({ ...to, ...csv(rowsCsv(1, 4000, 1)) });
  return { ...db, to, summary: async () => (await db.rows('SELECT COUNT(*), MIN(id), MAX(id), SUM(n) FROM t'))[0] };
}
const OLD = '4000|1|4000|4000';

/** For each database: what makes an insert take long, and what tells that a sync has come that far. */
const STALLS = {
  sqlite: {
    stall:
      'CREATE TRIGGER stall BEFORE INSERT ON sales BEGIN SELECT count(*) FROM (WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT n FROM c); END',
    unstall: 'DROP TRIGGER stall',
    async stalled({ path }) {
      const probe = new Sqlite(path, { timeout: 0 });
      try {
        expect(() => probe.exec('BEGIN IMMEDIATE; ROLLBACK')).toThrow('locked');
      } finally {
        probe.close();
      }
      await setTimeout(200);
    },
  },
  postgres: {
    stall: `SELECT pg_advisory_lock(hashtext(current_schema));
      CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(hashtext(current_schema)); RETURN NEW; END';
      CREATE TRIGGER stall BEFORE INSERT ON sales FOR EACH ROW EXECUTE FUNCTION stall()`,
    unstall: 'SELECT pg_advisory_unlock_all()',
    async stalled(db) {
      const [pid] = await db.rows(
        "SELECT pid FROM pg_stat_activity WHERE application_name = current_schema AND wait_event = 'advisory'",
      );
      expect(pid).toBeDefined();
      return `SELECT pg_terminate_backend(${pid})`;
    },
  },
  mysql: {
    stall:
      'DO GET_LOCK(DATABASE(), 1); CREATE TRIGGER stall BEFORE INSERT ON sales FOR EACH ROW DO GET_LOCK(DATABASE(), 60)',
    unstall: 'DO RELEASE_LOCK(DATABASE())',
    async stalled(db) {
      const [id] = await db.rows(
        "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND state = 'User lock'",
      );
      expect(id).toBeDefined();
      return `KILL ${id}`;
    },
  },
};

describe.each(DIALECTS)('%s', (dialect) => {
  const { stall, unstall, stalled } = STALLS[dialect];
  const untilStalled = (db) => vi.waitFor(() => stalled(db), { timeout: 20_000, interval: 20 });

  /** The table is as it was, and no lock is left on it. */
  async function expectUntouched(db) {
    await db.run(unstall);
    expect(await db.all()).toEqual(SALES_ROWS);
    expect(counts(await sync({ ...db.to, ...csv(NEW_CSV) }))).toBe('+1 -2 ~1 =2');
    expect(await db.all()).toEqual(NEW_ROWS);
  }

  test('a reader that polls sees the old rows, then the new rows, and nothing else', async () => {
    const db = await numbers(dialect);
    const seen = new Set([await db.summary()]);
    let isRunning = true;
    const syncing = sync({ ...db.to, ...csv(rowsCsv(1001, 20_000, 2)) }).finally(() => {
      isRunning = false;
    });
    for (; isRunning; await setImmediate()) seen.add(await db.summary());
    await syncing;
    expect([...seen.add(await db.summary())]).toEqual([OLD, '20000|1001|21000|40000']);
  });

  test('two syncs at once take turns', async () => {
    const db = await numbers(dialect);
    const both = await Promise.all([0, 1].map(() => sync({ ...db.to, ...csv(rowsCsv(1001, 4000, 2)) })));
    expect(both.map(counts).sort()).toEqual(['+0 -0 ~0 =4000', '+1000 -1000 ~3000 =0']);
    expect(await db.summary()).toBe('4000|1001|5000|8000');
  });

  test.for([
    ['inserted', '30000'],
    ['updated', '2345'],
  ])('a row that cannot be %s is named among thousands, and nothing is written', async ([verb, id]) => {
    const db = await numbers(dialect, 'CHECK (n > 0)');
    const error = await failure(sync({ ...db.to, ...csv(rowsCsv(1001, 30_000, 2).replace(`\n${id},2`, `\n${id},0`)) }));
    expect(error).toMatchObject({
      code: 'ROW_REFUSED',
      message: expect.stringContaining(`the row id=${id} cannot be ${verb}`),
    });
    expect(await db.summary()).toBe(OLD);
  });

  test('a row that another table refers to is named', async () => {
    const db = await sales(
      dialect,
      'CREATE TABLE notes (sale INTEGER, FOREIGN KEY (sale) REFERENCES sales (id)); INSERT INTO notes VALUES (4)',
    );
    expect((await failure(sync({ ...db.to, ...csv(NEW_CSV) }))).message).toMatch('the row id=4 cannot be deleted');
    expect(await db.all()).toEqual(SALES_ROWS);
  });

  test('a source that fails is the error, and nothing is written', async () => {
    const db = await sales(dialect);
    const broken = new Error('The export broke.');
    async function* source() {
      yield NEW_CSV;
      await setTimeout(50);
      throw broken;
    }
    expect(await failure(sync({ ...db.to, source: source(), format: 'csv' }))).toBe(broken);
    expect(await db.all()).toEqual(SALES_ROWS);
  });

  test.for(['SIGINT', 'SIGKILL'])(
    '%s between the deletes and the commit leaves the table as it was',
    async (signal) => {
      const db = await sales(dialect, stall);
      const child = spawn(process.execPath, [
        BIN,
        'sync',
        folder({ 'new.csv': NEW_CSV })('new.csv'),
        db.url,
        '--table',
        'sales',
      ]);
      onTestFinished(() => void child.kill('SIGKILL'));
      await untilStalled(db);
      child.kill(signal);
      expect(await once(child, 'exit')).toEqual([null, signal]);
      await expectUntouched(db);
    },
  );

  test.skipIf(dialect === 'sqlite')('a lost connection leaves the table as it was', async () => {
    const db = await sales(dialect, stall);
    const failing = failure(sync({ ...db.to, ...csv(NEW_CSV) }));
    await db.run(await untilStalled(db));
    expect(await failing).toMatchObject({
      code: 'DATABASE_FAILED',
      message: expect.stringContaining('The table is as it was'),
    });
    await expectUntouched(db);
  });

  test.skipIf(dialect === 'sqlite').for(['url', 'pool'])(
    'an abort during a write by %s leaves the table as it was',
    async (kind) => {
      const db = await sales(dialect, stall);
      const aborter = new AbortController();
      const target = kind === 'url' ? db.url : db.pool();
      const failing = failure(sync({ ...db.to, ...csv(NEW_CSV), target, signal: aborter.signal }));
      await untilStalled(db);
      aborter.abort();
      expect((await failing).code).toBe('ABORT_ERR');
      await expectUntouched({ ...db, to: { ...db.to, target } });
    },
  );

  test("a failure while the table is being read leaves the caller's connection usable", async () => {
    const db = await database(dialect, 'CREATE TABLE t (id INTEGER PRIMARY KEY, n TEXT)');
    const to = { target: db.client, table: 't' };
    await sync({ ...to, ...csv(rowsCsv(1, 400, 'x'.repeat(20_000))) });
    expect((await failure(sync({ ...to, ...csv('id,n\n1,2\n3\n') }))).code).toBe('RAGGED_ROW');
    expect(await db.rows('SELECT COUNT(*) FROM t')).toEqual(['400']);
  });
});

test.runIf(has('mysql'))('a table that cannot roll back is refused', async () => {
  const db = await sales('mysql', 'ALTER TABLE sales ENGINE=MyISAM');
  expect(await failure(sync({ ...db.to, ...csv(NEW_CSV) }))).toMatchObject({
    code: 'NO_ROLLBACK',
    message: expect.stringContaining('MyISAM'),
  });
});

test("SQLite's ON CONFLICT REPLACE pushes out no row", async () => {
  const db = await database(
    'sqlite',
    'CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER UNIQUE ON CONFLICT REPLACE); INSERT INTO t VALUES (1, 1)',
  );
  expect((await failure(sync({ ...csv(rowsCsv(1, 2, 1)), target: db.url, table: 't' }))).message).toMatch(
    'the row id=2',
  );
  expect(await db.rows('SELECT * FROM t')).toEqual(['1|1']);
});

test('two syncs from and to one SQLite file do not wait for each other, without WAL too', async () => {
  const db = await numbers('sqlite');
  await db.run('PRAGMA journal_mode = DELETE');
  const source = () => readRows(db.url, { query: 'SELECT id, 2 AS n, hex(zeroblob(50)) AS padding FROM t' });
  const both = await Promise.all([0, 1].map(() => sync({ ...db.to, source: source(), ignore: ['padding'] })));
  expect(both.map(counts).sort()).toEqual(['+0 -0 ~0 =4000', '+0 -0 ~4000 =0']);
});
