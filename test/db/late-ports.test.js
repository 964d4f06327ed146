import { pipeline } from 'node:stream/promises';
import { describe, expect, test } from 'vitest';
import { diff, readRows } from '../../index.ts';
import { range } from '../support/rows.js';
import { DIALECTS, database, sales } from './support/databases.js';

describe.each(DIALECTS)('%s: the pipeline of a table can be awaited', (dialect) => {
  test.for(['url', 'client'])(
    'before the other input is connected, by %s, and the table may then change',
    async (by) => {
      const db = await sales(dialect);
      const op = diff({ key: 'id' });
      await pipeline(readRows(db[by], { table: 'sales' }), op);
      await db.run('DELETE FROM sales WHERE id = 2');
      await pipeline(readRows(db[by], { table: 'sales' }), op.after);
      expect(await op.toArray()).toMatchObject([{ type: 'removed', key: { id: 2 } }]);
    },
  );

  test('before the output is read', async () => {
    const db = await database(
      dialect,
      `CREATE TABLE t (id INTEGER); INSERT INTO t VALUES ${range(30_000, (id) => `(${id})`)}`,
    );
    const op = diff({ key: 'id', sorted: true, after: [] });
    await pipeline(readRows(db.url, { query: 'SELECT id FROM t ORDER BY id' }), op);
    await db.run('DROP TABLE t');
    expect(await op.toArray()).toHaveLength(30_000);
  });

  test('and fails if the table is missing', async () => {
    const { url } = await database(dialect);
    await expect(pipeline(readRows(url, { table: 't' }), diff({ key: 'id' }))).rejects.toMatchObject({
      code: 'UNKNOWN_TABLE',
    });
  });
});
