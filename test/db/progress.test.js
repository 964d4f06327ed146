import { expect, test } from 'vitest';
import { sync } from '../../index.ts';
import { database } from './support/databases.js';

test('sync reports the bytes that it has compared, and then that it writes', async () => {
  const db = await database(
    'sqlite',
    `CREATE TABLE t (id INTEGER PRIMARY KEY); CREATE TABLE notes (id INTEGER);
     CREATE TRIGGER slow AFTER INSERT ON t WHEN NEW.id = 1 BEGIN INSERT INTO notes VALUES (stall()); END`,
  );
  db.client.function('stall', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 250));
  const seen = [];
  async function* source() {
    yield 'id,pad\n';
    const deadline = Date.now() + 10_000;
    for (let id = 1; !seen.some(({ bytes }) => bytes > 0) && Date.now() < deadline; ) {
      yield Array.from({ length: 2000 }, () => `${id++},${'x'.repeat(200)}\n`).join('');
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
  }
  await sync({
    source: source(),
    format: 'csv',
    target: db.client,
    table: 't',
    ignore: ['pad'],
    onProgress: (now) => seen.push(now),
  });
  expect(seen.find(({ bytes }) => bytes > 0)).toMatchObject({ phase: 'reading' });
  expect(seen.at(-1).phase).toBe('writing');
});
