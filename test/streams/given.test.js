import { once } from 'node:events';
import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { expect, test, vi } from 'vitest';
import { diff, sort } from '../../index.ts';
import { failureOf } from '../support/rows.js';

async function* slowly(rows) {
  yield* rows;
}

test.each([
  ['an array', (rows) => rows],
  ['an async generator', slowly],
  ['a web stream', (rows) => new ReadableStream({ pull: (controller) => controller.enqueue(rows.shift()) })],
])('a missing row in %s is an error that names its place', async (_name, make) => {
  for (const missing of [null, undefined]) {
    expect(await failureOf(sort({ key: 'id', input: make([{ id: 1 }, missing, { id: 2 }]) }))).toMatchObject({
      code: 'BAD_ROW',
      message: expect.stringContaining(`input, row 2: expected an object, but got ${missing}.`),
    });
  }
});

test('promises of rows are awaited, as in a pipeline', async () => {
  const input = [Promise.resolve({ id: 2 }), { id: 1 }];
  expect(await sort({ key: 'id', input }).toArray()).toEqual([{ id: 1 }, { id: 2 }]);
});

test('what an iterable throws passes unchanged, and the other is closed', async () => {
  const [error, close] = [new Error('broken'), vi.fn()];
  const iterable = (next) => ({ [Symbol.asyncIterator]: () => ({ next, return: close }) });
  const [before, after] = [iterable(() => Promise.reject(error)), iterable(() => new Promise(() => {}))];
  expect(await failureOf(diff({ key: 'id', before, after }))).toBe(error);
  expect(close).toHaveBeenCalledTimes(2);
});

test('a stalled consumer holds back an iterable', async () => {
  let sent = 0;
  function* endless() {
    for (;;) yield { id: sent++ };
  }
  const op = diff({ key: 'id', sorted: true, highWaterMark: 10, before: [], after: endless() });
  await once(op, 'readable');
  await new Promise((resolve) => setTimeout(resolve, 50));
  op.destroy();
  expect(sent).toBeLessThanOrEqual(160);
});

test('a web stream that has stalled is cancelled', async () => {
  const [pull, cancel] = [vi.fn(() => new Promise(() => {})), vi.fn()];
  const op = sort({ key: 'id', input: new ReadableStream({ pull, cancel }, { highWaterMark: 0 }) }).resume();
  await vi.waitFor(() => expect(pull).toHaveBeenCalled());
  op.destroy();
  await vi.waitFor(() => expect(cancel).toHaveBeenCalledOnce());
});

test('a writer may reuse its buffer once it has been called back', async () => {
  const op = sort({ key: 'id', format: 'csv' });
  const buffer = Buffer.alloc(3);
  for (const line of ['id\n', '22\n', '11\n']) await promisify(op.write).call(op, buffer.fill(line));
  expect(await op.end().toArray()).toEqual([{ id: '11' }, { id: '22' }]);
});

test.each([
  ['an array', (rows) => rows],
  ['a stream', (rows) => Readable.from(slowly(rows))],
])('an input that is given as %s and also written to is an error, not a mixture', async (_name, make) => {
  const op = diff({ key: 'id', before: [], after: make([{ id: 1 }]) });
  op.after.write({ id: 2 });
  expect(await failureOf(op)).toMatchObject({ code: 'BAD_OPTION' });
});
