import { once } from 'node:events';
import { createReadStream, createWriteStream, readdirSync, readFileSync } from 'node:fs';
import { PassThrough, Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { describe, expect, test, vi } from 'vitest';
import { diff, readRows, sort, writeRows } from '../../index.ts';
import { folder } from '../support/files.js';
import { openFiles } from '../support/leaks.js';
import { collector, failureOf, numbered, range } from '../support/rows.js';

const LARGE = `id,value\n${range(50_000, (id) => `${id},x\n`).join('')}`;
const read = (path) => readFileSync(path, 'utf8');
const freed = (path) => vi.waitUntil(() => openFiles(path()).length === 0, { interval: 1 });

describe.each([
  ['a path', (path) => path],
  ['a URL', pathToFileURL],
  ['a stream', createReadStream],
])('readRows from %s', (_name, from) => {
  test.each([
    ['alone', (rows) => rows],
    ['in an operator', (input) => diff({ key: 'id:number', sorted: true, before: input, after: [] })],
  ])('closes its file after a break, %s', async (_how, through) => {
    const path = folder({ 'a.csv': LARGE });
    for await (const row of through(readRows(from(path('a.csv'))))) {
      expect(row.before ?? row).toEqual({ id: '0', value: 'x' });
      break;
    }
    await freed(path);
  });

  test('names a file that is missing', async () => {
    const file = folder()('missing.csv');
    expect(await failureOf(readRows(from(file)))).toMatchObject({ code: 'READ_FAILED', file });
    expect(await failureOf(sort({ key: 'id', input: readRows(from(file)) }))).toMatchObject({
      code: 'READ_FAILED',
      file,
    });
  });
});

test('a stream of bytes that closes early is an error, never an end', async () => {
  const bytes = new PassThrough();
  const rows = readRows(bytes, { format: 'csv' });
  bytes.write('id\n1\n');
  rows.once('data', () => bytes.destroy());
  expect(await once(rows, 'error')).toMatchObject([{ code: 'READ_FAILED' }]);
});

test('a copy keeps the header of a file with no rows, and the order of columns named by numbers', async () => {
  const path = folder({ 'empty.csv': 'b,a\n', 'years.csv': 'id,2024,2023\n1,x,y\n' });
  for (const name of ['empty', 'years']) await pipeline(readRows(path(`${name}.csv`)), writeRows(path(`${name}.tsv`)));
  expect([read(path('empty.tsv')), read(path('years.tsv'))]).toEqual(['b\ta\n', 'id\t2024\t2023\n1\tx\ty\n']);
});

describe('changes written as CSV are flat rows', () => {
  const FLAT = '_change,id,v\nremoved,1,a\nadded,2,b\n';

  test.each([
    ['straight from diff', []],
    ['through another stage', [new PassThrough({ objectMode: true })]],
  ])('%s', async (_name, stages) => {
    const out = folder()('out.csv');
    await pipeline(
      diff({ key: 'id', before: [{ id: 1, v: 'a' }], after: [{ id: 2, v: 'b' }] }),
      ...stages,
      writeRows(out),
    );
    expect(read(out)).toBe(FLAT);
  });

  test('when the writer is joined after the work has begun', async () => {
    const out = folder()('out.csv');
    const op = diff({ key: 'id', sorted: true, before: [{ id: 0 }, { id: 1, v: 'a' }] });
    op.after.write({ id: 0 });
    await setTimeout(20);
    const done = pipeline(op, writeRows(out));
    op.after.write({ id: 2, v: 'b' });
    op.after.end();
    await done;
    expect(read(out)).toBe(FLAT);
  });

  test('when the writer is joined while identical rows pass', async () => {
    const out = folder()('out.csv');
    const same = numbered(3).map(({ id }) => ({ id: id - 3 }));
    const op = diff({ key: 'id', sorted: true, before: [...same, { id: 1, v: 'a' }] });
    op.after.write(same[0]);
    await setTimeout(20);
    const done = pipeline(op, writeRows(out));
    op.after.write(same[1]);
    await setTimeout(20);
    op.after.write(same[2]);
    op.after.end({ id: 2, v: 'b' });
    await done;
    expect(read(out)).toBe(FLAT);
  });
});

test('a second consumer of an operator sees every row that writeRows does', async () => {
  const out = folder()('out.ndjson');
  const op = sort({ key: 'id', input: [{ id: 2 }, { id: 1 }] });
  const tap = collector();
  await Promise.all([pipeline(op, writeRows(out)), pipeline(op, tap)]);
  expect([read(out), tap.items]).toEqual(['{"id":1}\n{"id":2}\n', [{ id: 1 }, { id: 2 }]]);
});

test('a failure leaves the file of writeRows as it was, and no draft', async () => {
  const path = folder({ 'a.csv': `${LARGE}0,again\n`, 'out.ndjson': 'old' });
  const op = diff({ key: 'id:number', sorted: true, before: readRows(path('a.csv')), after: [] });
  expect(await failureOf(pipeline(op, writeRows(path('out.ndjson'))))).toMatchObject({
    code: 'NOT_SORTED',
    line: 50_002,
  });
  await freed(path);
  expect([readdirSync(path()), read(path('out.ndjson'))]).toEqual([['a.csv', 'out.ndjson'], 'old']);
});

test.each([
  ['fails', () => new Writable({ write: (_bytes, _encoding, callback) => callback(new Error('full')) })],
  ['closes early', () => new PassThrough().destroy()],
  ['cannot be opened', (path) => createWriteStream(path('missing/out.csv'))],
])('a stream behind writeRows that %s stops the operator', async (_name, open) => {
  const path = folder({ 'a.csv': LARGE });
  const op = sort({ key: 'id', input: readRows(path('a.csv')) });
  expect(await failureOf(pipeline(op, writeRows(open(path), { format: 'csv' })))).toMatchObject({
    code: 'WRITE_FAILED',
  });
  await freed(path);
});

test('a stream behind writeRows that closes while no row comes stops the pipeline', async () => {
  const client = new PassThrough();
  const done = pipeline(new PassThrough({ objectMode: true }), writeRows(client, { format: 'csv' }));
  await setTimeout(5);
  client.destroy();
  expect(await failureOf(done)).toMatchObject({ code: 'WRITE_FAILED' });
});

test.each([undefined, new WritableStream()])('writeRows refuses %s at once', (to) => {
  expect(() => writeRows(to, { format: 'csv' })).toThrow(expect.objectContaining({ code: 'BAD_OPTION' }));
});

test('readRows takes a generator that fills one buffer again and again', async () => {
  const buffer = Buffer.alloc(3);
  async function* chunks() {
    for (const line of ['id\n', '22\n', '11\n']) yield buffer.fill(line);
  }
  expect(await readRows(chunks()).toArray()).toEqual([{ id: '22' }, { id: '11' }]);
});

test('readRows cancels a web stream that has stalled', async () => {
  const cancel = vi.fn();
  const rows = readRows(new ReadableStream({ pull: () => new Promise(() => {}), cancel })).resume();
  await setTimeout(5);
  rows.destroy();
  await vi.waitFor(() => expect(cancel).toHaveBeenCalledOnce());
});

test('readRows refuses a stream that has been read, which would pass for no rows', async () => {
  const bytes = Readable.from(['{"id":1}\n']);
  await bytes.toArray();
  expect(() => readRows(bytes, { format: 'ndjson' })).toThrow(expect.objectContaining({ code: 'CLOSED_EARLY' }));
});
