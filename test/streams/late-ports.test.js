import { createReadStream, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import Sqlite from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { diff, readRows, writeRows } from '../../index.ts';
import { folder } from '../support/files.js';
import { range } from '../support/rows.js';

describe.each([
  ['a path', (path) => path],
  ['a stream', createReadStream],
])('the pipeline of readRows from %s can be awaited', (_name, from) => {
  test('before the other input is connected, and its rows stay untyped', async () => {
    const path = folder({ 'a.csv': 'id,v\n1,1.50\n2,2\n' });
    const op = diff({ key: 'id' });
    await pipeline(readRows(from(path('a.csv'))), op);
    await pipeline([{ id: 1, v: 1.5 }], op.after);
    expect(await op.toArray()).toMatchObject([{ type: 'removed', before: { id: '2', v: '2' } }]);
  });

  test('before the output is read', async () => {
    const path = folder({ 'a.csv': `id\n${range(5000, (id) => `${id}\n`).join('')}` });
    const op = diff({ key: 'id', after: [] });
    await pipeline(readRows(from(path('a.csv'))), op);
    expect(await op.toArray()).toHaveLength(5000);
  });
});

describe('the pipeline of a table can be awaited, and its rows are those of that moment', () => {
  function table() {
    const path = folder()('a.db');
    const db = new Sqlite(path);
    onTestFinished(() => db.close());
    db.exec(`CREATE TABLE t AS WITH RECURSIVE c(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM c WHERE id < 20000)
      SELECT id FROM c`);
    return { db, rows: () => readRows(`sqlite:${path}`, { table: 't' }) };
  }

  test('before the other input is connected', async () => {
    const { db, rows } = table();
    const op = diff({ key: 'id' });
    await pipeline(rows(), op);
    db.exec('DELETE FROM t WHERE id = 19999');
    await pipeline(rows(), op.after);
    expect(await op.toArray()).toEqual([{ type: 'removed', key: { id: 19999 }, before: { id: 19999 } }]);
  });

  test('before the output is read, when the work has read a part', async () => {
    const { db, rows } = table();
    const op = diff({ key: 'id', sorted: true, after: [] });
    await pipeline(rows(), op);
    db.exec('DELETE FROM t');
    expect((await op.toArray()).map(({ key }) => key.id)).toEqual(range(20_000, (at) => at + 1));
  });
});

test('a file that is reused after its pipeline is an error, not an empty diff', async () => {
  const path = folder({ 'a.csv': 'id\n1\n' });
  const op = diff({ key: 'id' });
  await pipeline(readRows(path('a.csv')), op.after);
  writeFileSync(path('a.csv'), 'id\n22\n');
  await expect(pipeline(readRows(path('a.csv')), op, writeRows(path('out.csv')))).rejects.toThrow(
    'the file changed before it was read',
  );
});

describe('a file of which a part has been read when its pipeline ends', () => {
  const text = (value) => `id,v\n${range(50_000, (id) => `${id + 100_000},${value}\n`).join('')}`;
  async function started() {
    const path = folder({ 'a.csv': text('old') })('a.csv');
    const op = diff({ key: 'id', sorted: true, after: [], batchSize: 1000, threads: 1 });
    await pipeline(readRows(path), op);
    return { path, op };
  }

  test('is an error if it is overwritten, not a mixture', async () => {
    const { path, op } = await started();
    writeFileSync(path, text('new'));
    await expect(op.toArray()).rejects.toMatchObject({ code: 'READ_FAILED', side: 'before', file: path });
  });

  test('may be removed', async () => {
    const { path, op } = await started();
    rmSync(path);
    expect(await op.toArray()).toHaveLength(50_000);
  });
});

test('a missing file fails its own pipeline', async () => {
  await expect(pipeline(readRows(folder()('a.csv')), diff({ key: 'id' }))).rejects.toMatchObject({
    code: 'READ_FAILED',
  });
});

test("removed events that pass another stage are written under after's column names", async () => {
  const path = folder({ 'a.csv': 'id,name\n1,Ann\n', 'b.csv': 'no,Name\n2,Bo\n' });
  const op = diff({ key: 'id=no', before: readRows(path('a.csv')), after: readRows(path('b.csv')) });
  await pipeline(op.filter(Boolean), writeRows(path('out.csv')));
  expect(readFileSync(path('out.csv'), 'utf8')).toBe('_change,no,Name\nremoved,1,Ann\nadded,2,Bo\n');
});
