import { once } from 'node:events';
import { PassThrough, Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { diff, sort } from '../../index.ts';
import { folder } from '../support/files.js';
import { openFiles } from '../support/leaks.js';
import { failureOf, numbered, range } from '../support/rows.js';

async function writeAll(port, items) {
  for (const item of items) if (!port.write(item)) await once(port, 'drain');
  port.end();
}

test.each([
  ['unsorted inputs', {}],
  ['sorted inputs that overflow', { sorted: true, overflow: ['before'] }],
  ['sorted bytes that overflow', { sorted: true, overflow: true, format: 'ndjson', highWaterMark: 100 }],
])('one producer can write all of one input before the other: %s', async (_name, options) => {
  const dir = folder()();
  const op = diff({ key: 'id', tempDir: dir, ...options });
  const items = (count) => numbered(count).map((row) => (options.format ? `${JSON.stringify(row)}\n` : row));
  const [changes] = await Promise.all([
    op.toArray(),
    writeAll(op, items(10_000)).then(() => writeAll(op.after, items(9999))),
  ]);
  expect(changes).toEqual([{ type: 'removed', key: { id: 9999 }, before: { id: 9999, value: 'x' } }]);
  expect(openFiles(dir)).toEqual([]);
});

test.each([{}, { sorted: true, overflow: true }])('one stream can be piped to both inputs: %j', async (options) => {
  const source = Readable.from(numbered(5000));
  const branch = (keep) => source.pipe(new PassThrough({ objectMode: true })).filter(keep);
  const op = diff({ key: 'id', ...options, before: branch(() => true), after: branch(({ id }) => id % 2500 === 0) });
  await finished(op.resume());
  expect(op.stats).toMatchObject({ removed: 4998, identical: 2 });
});

test('an output that overflows lets the inputs finish, and gives its rows back equal and in order', async () => {
  const dir = folder()();
  const after = range(3000, (id) => ({ id, big: 2n ** 70n, at: new Date(id), raw: Buffer.from('x'), no: undefined }));
  const op = diff({ key: 'id', sorted: true, overflow: ['output'], tempDir: dir, before: [] });
  await writeAll(op.after, after);
  await vi.waitUntil(() => op.stats.added === 3000);
  expect(op.readableLength).toBe(256);
  expect((await op.toArray()).map((change) => change.after)).toStrictEqual(after);
  expect(openFiles(dir)).toEqual([]);
});

test('a port that may overflow refuses what it could not store, even in one row', async () => {
  const op = diff({ key: 'id', sorted: true, overflow: true, before: [{ id: 1, map: new Map() }], after: [] });
  expect(await failureOf(op)).toMatchObject({ code: 'UNSTORABLE_VALUE', side: 'before' });
});

test('a codec also stores the rows inside changes that overflow', async () => {
  const codec = { encode: ({ id }) => String(id), decode: (text) => ({ id: Number(text), set: new Set([text]) }) };
  const rows = range(600, (id) => codec.decode(String(id)));
  const op = diff({ key: 'id', sorted: true, overflow: true, codec, before: [] });
  await writeAll(op.after, rows);
  expect((await op.toArray()).map(({ after }) => after)).toEqual(rows);
});

test('a stalled consumer holds back inputs of bytes', async () => {
  const sent = [0, 0];
  function* lines(side) {
    for (let id = 0; ; id++) {
      sent[side]++;
      yield range(100, (at) => `{"id":${id * 100 + at},"side":${side},"pad":"${'x'.repeat(1000)}"}\n`).join('');
    }
  }
  const op = diff({ key: 'id', sorted: true, format: 'ndjson', threads: 1, before: lines(0), after: lines(1) });
  await once(op, 'readable');
  await setTimeout(300);
  op.destroy();
  expect(Math.max(...sent)).toBeLessThan(100);
});

test('highWaterMark can be set for each port', () => {
  const op = diff({ key: 'id', highWaterMark: { before: 3, after: 5, output: 7 } });
  expect([op.writableHighWaterMark, op.after.writableHighWaterMark, op.readableHighWaterMark]).toEqual([3, 5, 7]);
});

test.each([
  { highWaterMark: { before: 1 } },
  { overflow: ['after'] },
  { highWaterMark: 0 },
  { input: 'rows.csv' },
  { overflow: 1 },
  { signal: {} },
])('sort refuses the option %j', (options) => {
  expect(() => sort({ key: 'id', ...options })).toThrow(expect.objectContaining({ code: 'BAD_OPTION' }));
});
