import { once } from 'node:events';
import { compose, Duplex, PassThrough, pipeline as pipelineWithCallback, Readable, Transform } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import split2 from 'split2';
import { objectTransform } from 'through2';
import { expect, test, vi } from 'vitest';
import { diff, readRows, sort } from '../../index.ts';
import { chunked, collector, failureOf, numbered } from '../support/rows.js';

const BEFORE = [
  { id: 2, v: 'b' },
  { id: 1, v: 'a' },
];
const AFTER = [
  { id: 3, v: 'c' },
  { id: 2, v: 'B' },
];
const CHANGES = [
  { type: 'removed', key: { id: 1 }, before: { id: 1, v: 'a' } },
  { type: 'changed', key: { id: 2 }, before: { id: 2, v: 'b' }, after: { id: 2, v: 'B' }, columns: ['v'] },
  { type: 'added', key: { id: 3 }, after: { id: 3, v: 'c' } },
];

function* endless(value) {
  for (let id = 0; ; id++) yield { id, value };
}

test('an operator is a native Transform', () => {
  expect(diff()).toBeInstanceOf(Transform);
});

test('works in pipeline with a callback', async () => {
  const sink = collector();
  const error = await new Promise((resolve) => {
    pipelineWithCallback(Readable.from(BEFORE), diff({ key: 'id', after: AFTER }), sink, resolve);
  });
  expect([error, sink.items]).toEqual([undefined, CHANGES]);
});

test('takes bytes in two pipelines, and puts out objects', async () => {
  const [op, sink] = [diff({ key: 'id', format: 'ndjson' }), collector()];
  const bytes = (rows) => chunked(rows.map((row) => JSON.stringify(row)).join('\n'), [5]);
  await Promise.all([pipeline(bytes(BEFORE), op, sink), pipeline(bytes(AFTER), op.after)]);
  expect(sink.items).toEqual(CHANGES);
});

test.each([true, false])('the signal of a pipeline stops inputs that never wait (sorted: %s)', async (sorted) => {
  const after = endless('same');
  const op = diff({ key: 'id', sorted, after });
  const error = await failureOf(pipeline(endless('same'), op, collector(), { signal: AbortSignal.timeout(30) }));
  expect(error.code).toBe('ABORT_ERR');
  await vi.waitUntil(() => after.next().done);
});

test('a signal that has already aborted fails the operator', async () => {
  const op = diff({ key: 'id', before: BEFORE, after: AFTER, signal: AbortSignal.abort() });
  expect(await failureOf(op)).toMatchObject({ code: 'ABORT_ERR' });
});

test('works with pipe', async () => {
  const op = diff({ key: 'id' });
  Readable.from(AFTER).pipe(op.after);
  const sink = Readable.from(BEFORE).pipe(op).pipe(collector());
  await finished(sink);
  expect(sink.items).toEqual(CHANGES);
});

test('plain pipe destroys neither its source nor its sink', async () => {
  const [source, op, sink] = [new PassThrough({ objectMode: true }), sort({ key: 'id' }), collector()];
  source.pipe(op).pipe(sink);
  source.write('no row');
  expect(await once(op, 'error')).toMatchObject([{ code: 'BAD_ROW', side: 'input', line: 1 }]);
  expect([source.destroyed, sink.destroyed]).toEqual([false, false]);
});

test('break ends the inputs, and rejects sibling pipelines with ABORT_ERR', async () => {
  const before = Readable.from(endless('old'));
  const op = diff({ key: 'id', sorted: true, before });
  const sibling = failureOf(pipeline(endless('new'), op.after));
  for await (const { key } of op) if (key.id === 1000) break;
  expect(await sibling).toMatchObject({ code: 'ABORT_ERR' });
  expect(before.destroyed).toBe(true);
});

test('works in compose, and passes errors through it', async () => {
  const both = () =>
    compose(sort({ key: 'id' }), diff({ key: 'id', sorted: true, after: sort({ key: 'id', input: AFTER }) }));
  expect(await Readable.from(BEFORE).pipe(both()).toArray()).toEqual(CHANGES);
  expect(await failureOf(pipeline([...BEFORE, ...BEFORE], both(), collector()))).toMatchObject({
    code: 'DUPLICATE_KEY',
  });
});

test('a pipeline that ends in an operator that is being read waits for its work, and hears of its errors', async () => {
  const op = diff({ key: 'id', after: AFTER });
  await pipeline(BEFORE, op.resume());
  expect(op.stats).toMatchObject({ added: 1, removed: 1, changed: 1 });
  const repeated = pipeline([...BEFORE, ...BEFORE], sort({ key: 'id', duplicates: 'error' }).resume());
  expect(await failureOf(repeated)).toMatchObject({ code: 'DUPLICATE_KEY' });
});

test('the inputs can be written one after the other, and the output read after both', async () => {
  const op = diff({ key: 'id' });
  await pipeline(numbered(1000, 'old'), op);
  await pipeline(numbered(1000, 'new'), op.after);
  expect(await op.toArray()).toHaveLength(1000);
});

test('works with web streams on every port', async () => {
  const web = (rows) => Readable.toWeb(Readable.from(rows));
  const through = web(BEFORE).pipeThrough(Duplex.toWeb(diff({ key: 'id', after: web(AFTER) })));
  expect(await Readable.from(through).toArray()).toEqual(CHANGES);
  const given = Readable.toWeb(diff({ key: 'id', before: web(BEFORE), after: AFTER }));
  expect(await Readable.from(given).toArray()).toEqual(CHANGES);
});

test('cancelling a web stream of the output cancels a web stream that is an input', async () => {
  const [rows, cancel] = [endless('new'), vi.fn()];
  const after = new ReadableStream({ pull: (controller) => controller.enqueue(rows.next().value), cancel });
  const reader = Readable.toWeb(diff({ key: 'id', sorted: true, before: endless('old'), after })).getReader();
  expect((await reader.read()).value.type).toBe('changed');
  await reader.cancel();
  await vi.waitFor(() => expect(cancel).toHaveBeenCalledOnce());
});

test('works between split2 and through2', async () => {
  const lines = (rows) => chunked(rows.map((row) => JSON.stringify(row)).join('\n'), [3]);
  const after = lines(AFTER)
    .pipe(split2(JSON.parse))
    .pipe(objectTransform(async (row) => row));
  const sink = collector();
  const types = objectTransform(async ({ type }) => type);
  await pipeline(lines(BEFORE), split2(JSON.parse), diff({ key: 'id', after }), types, sink);
  expect(sink.items).toEqual(['removed', 'changed', 'added']);
});

test.each(['objects', 'csv'])('sorted %s give changes while the inputs are still open', async (kind) => {
  const op = diff({ key: 'id', sorted: true, format: kind === 'csv' ? 'csv' : undefined });
  op.write(kind === 'csv' ? 'id,v\n1,a\n' : { id: '1', v: 'a' });
  op.after.write(kind === 'csv' ? 'id,v\n1,b\n' : { id: '1', v: 'b' });
  expect(await once(op, 'data')).toMatchObject([{ type: 'changed', key: { id: '1' } }]);
  op.destroy();
});

test('an input given as an option loses no row to another consumer that it has', async () => {
  const after = Readable.from(numbered(1000));
  const other = after.pipe(collector());
  const op = diff({ key: 'id', before: numbered(1000), after });
  expect(await op.toArray()).toEqual([]);
  expect(other.items).toHaveLength(1000);
});

test('two operators can be given one stream', async () => {
  const input = Readable.from(numbered(1000));
  const results = await Promise.all(['id', 'id:desc'].map((key) => sort({ key, input }).toArray()));
  expect(results.map(({ length }) => length)).toEqual([1000, 1000]);
});

test.each([
  ['given', (used) => diff({ key: 'id', before: [{ id: '1' }], after: used }).toArray()],
  ['piped', (used) => pipeline(used, sort({ key: 'id' }), collector())],
])('a stream that was read to its end before it is %s is an error, not an empty input', async (_name, use) => {
  const rows = readRows(chunked('id\n1\n'), { format: 'csv' });
  await sort({ key: 'id', input: rows }).toArray();
  expect(await failureOf(use(rows))).toMatchObject({ code: 'CLOSED_EARLY' });
});

test.each([
  ['rows where bytes belong', { format: 'csv', input: [{ id: 1 }] }, 'leave out "format"'],
  ['text where rows belong', { input: ['id\n'] }, 'set "format"'],
])('%s are an error that names the fix', async (_name, options, cure) => {
  const error = await failureOf(sort({ key: 'id', ...options }));
  expect(error).toMatchObject({ code: 'BAD_ROW', side: 'input', message: expect.stringContaining(cure) });
});

test('an operator whose inputs are all given does nothing before it is read', async () => {
  const op = diff({ key: 'id', before: readRows('no-such-file.csv'), after: [1] });
  await new Promise((resolve) => setTimeout(resolve, 20));
  expect(op.destroyed).toBe(false);
});
