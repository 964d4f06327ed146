import { createReadStream, readdirSync, readFileSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { describe, expect, test, vi } from 'vitest';
import { diff, readRows, sort, writeRows } from '../../index.ts';
import { MergedFeed } from '../../lib/engine/merged-feed.ts';
import { folder } from '../support/files.js';
import { openFiles, watchThreads } from '../support/leaks.js';
import { failureOf, range } from '../support/rows.js';

const COUNT = 20_000;
const SPELLINGS = {
  csv: { header: 'id,note\n', line: (id, note) => `${id},"${note}\n""q"""\n`, lineOf: (index) => 2 * index + 2 },
  ndjson: { header: '', line: (id, note) => `{"id":${id},"note":"${note}"}\n`, lineOf: (index) => index + 1 },
};

/** Of each hundred ids, one is removed, one is added and one is changed. */
function tables(format, sorted, spoil = (lines) => lines) {
  const { header, line } = SPELLINGS[format];
  const ids = range(COUNT, (index) => (sorted ? index : (index * 7919) % COUNT));
  const before = ids.filter((id) => id % 100 !== 1).map((id) => line(id, 'old'));
  const after = ids.filter((id) => id % 100 !== 2).map((id) => line(id, id % 100 === 3 ? 'new' : 'old'));
  return folder({ [`a.${format}`]: header + before.join(''), [`b.${format}`]: header + spoil(after).join('') });
}

/**
 * A thread gets work only once it is ready, and how soon that is depends on the machine. So this runs `work` with
 * ever smaller batches, which take longer, until a thread has answered.
 */
async function onThreads(work, onAnswer) {
  const threads = watchThreads(onAnswer);
  let result;
  for (let batchSize = 512; threads.answers === 0 && batchSize >= 32; batchSize /= 2) result = await work(batchSize);
  expect(threads.answers).toBeGreaterThan(0);
  await vi.waitUntil(() => threads.running === 0, { timeout: 20 });
  return result;
}

describe.each([
  ['csv', true],
  ['csv', false],
  ['ndjson', true],
  ['ndjson', false],
])('%s, sorted: %s', (format, sorted) => {
  async function run(path, options, open = readRows) {
    const [before, after] = ['a', 'b'].map((name) => open(path(`${name}.${format}`)));
    const op = diff({ key: 'id:number', sorted, before, after, tempDir: path(), ...options });
    await pipeline(op, writeRows(path(`out.${format}`)));
    return { stats: op.stats, text: readFileSync(path(`out.${format}`), 'utf8') };
  }

  test('diff writes the same bytes for any thread count and budget, from files and from streams', async () => {
    const path = tables(format, sorted);
    const alone = await run(path, { threads: 1 });
    expect(alone.stats).toMatchObject({ added: 200, removed: 200, changed: 200, identical: 19_400 });
    expect(await onThreads((batchSize) => run(path, { threads: 2, batchSize }))).toEqual(alone);
    const streamed = (batchSize) => run(path, { threads: 3, batchSize, memory: '200KB', format }, createReadStream);
    expect(await onThreads(streamed)).toEqual(alone);
  });

  test('the first of two faults is reported, with its line, for any thread count', async () => {
    const path = tables(format, sorted, (lines) => lines.with(19_000, '1,2,3\n').with(19_100, '"\n'));
    const alone = await failureOf(run(path, { threads: 1 }));
    expect(alone).toMatchObject({ side: 'after', line: SPELLINGS[format].lineOf(19_000) });
    expect(await onThreads((batchSize) => failureOf(run(path, { threads: 3, batchSize })))).toEqual(alone);
  });

  test('a duplicate key names both lines for any thread count', async () => {
    const path = tables(format, sorted, (lines) => lines.toSpliced(19_001, 0, lines[19_000]));
    const error = await onThreads((batchSize) => failureOf(run(path, { threads: 2, batchSize })));
    const { lineOf } = SPELLINGS[format];
    expect(error.message).toContain(`on lines ${lineOf(19_000)} and ${lineOf(19_001)}`);
  });

  test.each([
    ['a thread that dies', 'THREAD_FAILED', (worker) => worker.terminate()],
    ['an abort', 'ABORT_ERR', (_worker, controller) => controller.abort()],
  ])('%s fails the run with %s, and leaves nothing', async (_name, code, strike) => {
    const path = tables(format, sorted);
    const controller = new AbortController();
    const threads = watchThreads((worker) => strike(worker, controller));
    const options = { threads: 2, batchSize: 32, memory: '200KB', signal: controller.signal };
    expect(await failureOf(run(path, options))).toMatchObject({ code });
    await vi.waitUntil(() => threads.running === 0 && openFiles(path()).length === 0);
    expect(readdirSync(path())).toEqual([`a.${format}`, `b.${format}`]);
  });
});

test('sort stays stable on threads', async () => {
  const input = range(COUNT, (at) => ({ id: (at * 7919) % 100, at }));
  const rows = await onThreads((batchSize) =>
    sort({ key: 'id', input, threads: 3, batchSize, memory: '200KB' }).toArray(),
  );
  expect(rows).toEqual(input.toSorted((a, b) => a.id - b.id));
});

describe('where so many rows are left that another thread merges their runs', () => {
  const ids = range(COUNT * 2, (at) => (at * 7919) % (COUNT * 2));
  const changing = (options, extra = []) =>
    diff({
      key: 'id',
      before: ids.map((id) => ({ id, note: 'old' })),
      after: [...ids, ...extra].map((id) => ({ id, note: 'new' })),
      memory: '300KB',
      batchSize: 256,
      threads: 2,
      ...options,
    });
  const spyOnMerge = () => vi.spyOn(MergedFeed.prototype, 'refill').mockClear();

  test('the changes come in key order', async () => {
    const refill = spyOnMerge();
    const changes = await changing().toArray();
    expect(refill).toHaveBeenCalled();
    expect(changes.map(({ key, after }) => `${key.id} ${after.note}`)).toEqual(range(COUNT * 2, (id) => `${id} new`));
  });

  test('a duplicate key names both rows', async () => {
    const error = await failureOf(changing({}, [7919]).toArray());
    expect(error.message).toContain('on rows 2 and 40001');
  });

  test('a thread that dies in the merge fails the run', async () => {
    const refill = spyOnMerge();
    watchThreads((worker) => refill.mock.calls.length > 3 && worker.terminate());
    expect(await failureOf(changing().toArray())).toMatchObject({ code: 'THREAD_FAILED' });
  });
});
