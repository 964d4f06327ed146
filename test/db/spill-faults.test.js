import { pipeline } from 'node:stream/promises';
import { afterAll, describe, expect, test } from 'vitest';
import { readRows, sync, writeChanges } from '../../index.ts';
import { injectEach, SPILL } from '../faults/inject.js';
import { folder } from '../support/files.js';
import { openFiles } from '../support/leaks.js';
import { range } from '../support/rows.js';
import { csv, DIALECTS, database, untilAlone } from './support/databases.js';

const OLD = "DELETE FROM t; INSERT INTO t VALUES (0, 'gone'), (1, 'old')";
/** Enough for the rows to insert to fill two pieces on disk. */
const ROWS = range(8, (at) => ({ id: at + 1, v: 'x'.repeat(50_000) }));
const CHANGES = ROWS.map((row) => ({ _change: row.id === 1 ? 'changed' : 'added', ...row }));
const [BEFORE, AFTER] = ['2|1|7', '8|36|400000'];

const JOBS = {
  'sync from CSV': (to) => sync({ ...to, ...csv(`id,v\n${ROWS.map(({ id, v }) => `${id},${v}\n`).join('')}`) }),
  'sync of a query on one borrowed connection': (to, { client }) =>
    sync({ ...to, target: client, source: readRows(client, { table: 'source', tempDir: to.tempDir }) }),
  'sync from objects in little memory': (to) => sync({ ...to, source: ROWS, memory: '1MB' }),
  writeChanges: (to) => pipeline([{ _change: 'removed', id: 0 }, ...CHANGES], writeChanges(to)),
};

let total = 0;
afterAll(() => process.env.ROWDIFF_EFFORT && console.log(`${total} faults injected`));

describe.each(DIALECTS)('%s', (dialect) => {
  test.for(Object.keys(JOBS))('%s writes all or nothing, whichever call to the disk fails', async (name) => {
    const db = await database(
      dialect,
      'CREATE TABLE t (id INTEGER PRIMARY KEY, v TEXT); CREATE TABLE source (id INTEGER, v TEXT)',
    );
    await db.run(`INSERT INTO source VALUES ${ROWS.map(({ id, v }) => `(${id}, '${v}')`)}`);
    const path = folder();
    const handles = () => (db.path ? openFiles(db.path).filter((file) => file.endsWith('-wal')).length : 0);
    const handlesBefore = handles();

    async function job() {
      await db.run(OLD);
      let expected = BEFORE;
      try {
        await JOBS[name]({ target: db.url, table: 't', tempDir: path() }, db);
        expected = AFTER;
      } finally {
        expect(await db.rows('SELECT COUNT(*), SUM(id), SUM(LENGTH(v)) FROM t')).toEqual([expected]);
        expect(handles()).toBe(handlesBefore);
        await untilAlone(dialect, db);
      }
    }

    const struck = await injectEach(SPILL, { job, path, reset() {}, outputs: [] });
    expect(struck).toBeGreaterThanOrEqual(SPILL.faults.length);
    total += struck;
  });
});
