import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { apply, diff, intersect, mergeRows, readRows, sort, writeRows } from '../../index.ts';
import { folder } from '../support/files.js';
import { watchThreads } from '../support/leaks.js';
import { range } from '../support/rows.js';
import { injectEach, SPILL_IN_THREADS } from './inject.js';

const COUNT = 3000;
const lines = (version) => range(COUNT, (at) => `${(at * 77) % COUNT},${`${at % 3 ? 0 : version}`.padEnd(30, '.')}\n`);
const CHANGES = lines(2).map((line) => `changed,${line}`);

/** By name: the least number of faults that strike, and what makes the operator. Only a diff's threads read. */
const JOBS = {
  diff: [6, (o, read) => diff({ ...o, before: read(lines(0)), after: read(lines(1)) })],
  sort: [2, (o, read) => sort({ ...o, input: read(lines(0)) })],
  intersect: [2, (o, read) => intersect({ ...o, a: read(lines(0)), b: read(lines(1)), transform: mergeRows })],
  apply: [2, (o, read) => apply({ ...o, before: read(lines(0)), changes: read(CHANGES, '_change,') })],
};

/** The second half of each input trickles in once a thread is ready, or the caller's thread would do all the work. */
function gatedReader() {
  const ready = once(process, 'worker').then(([worker]) => once(worker, 'message'));
  async function* text(rows, lead) {
    yield `${lead}id,note\n${rows.slice(0, COUNT / 2).join('')}`;
    await ready;
    for (let at = COUNT / 2; at < COUNT; at += 50) yield await setTimeout(1, rows.slice(at, at + 50).join(''));
  }
  return (rows, lead = '') => readRows(text(rows, lead));
}

let total = 0;
afterAll(() => process.env.ROWDIFF_EFFORT && console.log(`${total} faults injected in threads`));

test.each(Object.entries(JOBS))(
  '%s is right, or fails clearly and leaves nothing, at any fault of a temporary file in a thread',
  async (_name, [least, create]) => {
    const path = folder();
    const threads = watchThreads();
    const options = { key: 'id', memory: '64KB', batchSize: 1000, threads: 2, tempDir: path() };
    const job = () => pipeline(create(options, gatedReader()), writeRows(path('a.csv')));
    const reset = () => writeFileSync(path('a.csv'), 'as it was');
    const struck = await injectEach(SPILL_IN_THREADS, { job, path, reset, outputs: ['a.csv'] });
    expect(struck).toBeGreaterThanOrEqual(least);
    expect(threads.running).toBe(0);
    total += struck;
  },
  600_000,
);
