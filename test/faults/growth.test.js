import { expect, test } from 'vitest';
import { folder } from '../support/files.js';
import { seesOpenFiles } from '../support/leaks.js';
import { range } from '../support/rows.js';
import { node, ROOT, runScript } from '../support/script.js';

const MB = 2 ** 20;
const IS_LONG = Boolean(process.env.ROWDIFF_EFFORT);

/** Runs `jobs` in turn in a process of their own, and returns what grew after the first fifth of `count`. */
function growthOver(count, jobs, path) {
  const source = `
    import { readdirSync } from 'node:fs';
    import { pipeline } from 'node:stream/promises';
    import { apply, diff, flag, intersect, partition, readRows, sort, writeRows } from 'rowdiff';
    const dir = ${JSON.stringify(path())};
    const { signal } = new AbortController();
    const options = { key: 'id', signal, tempDir: dir };
    const rows = [{ id: 2 }, { id: 1 }];
    const file = () => readRows(dir + '/a.csv');
    const jobs = [${jobs}];
    async function measure() {
      const { rss } = process.memoryUsage();
      await new Promise((resolve) => setTimeout(resolve, 50));
      gc();
      const listeners = process.eventNames().reduce((sum, name) => sum + process.listenerCount(name), 0);
      return { rss, heap: process.memoryUsage().heapUsed, files: readdirSync('/proc/self/fd').length, listeners };
    }
    let early;
    for (let turn = 0; turn < ${count}; turn++) {
      if (turn === ${count / 5}) early = await measure();
      await jobs[turn % jobs.length]();
    }
    const late = await measure();
    console.log(JSON.stringify(Object.fromEntries(Object.keys(late).map((name) => [name, late[name] - early[name]]))));`;
  const args = ['--expose-gc', '--input-type=module', '--eval', source];
  const { stdout, stderr } = node(args, { cwd: ROOT, timeout: 300_000 });
  expect(stderr).toBe('');
  if (IS_LONG) console.log(`${count} operators grew by ${stdout}`);
  return JSON.parse(stdout);
}

test.runIf(seesOpenFiles)(
  'operators that end, fail or are dropped leave nothing in their process',
  { timeout: 300_000 },
  () => {
    const jobs = `
    () => diff({ ...options, before: file(), after: rows }).toArray(),
    () => pipeline(flag({ ...options, before: file(), after: file() }), writeRows(dir + '/out.csv')),
    () => sort({ ...options, input: file(), memory: 100 }).toArray(),
    () => intersect({ ...options, a: rows, b: file(), outputs: ['onlyA'] }).toArray(),
    () => apply({ ...options, before: rows, changes: [] }).toArray(),
    () => diff({ ...options, before: rows, after: file(), sorted: true }).toArray().catch(() => {}),
    () => sort({ ...options, input: file() }).find(() => true),
    () => {
      const slices = partition({ ...options, parts: 2 });
      return Promise.all([pipeline(file(), slices), ...slices.parts.map((part) => part.toArray())]);
    }`;
    const growth = growthOver(IS_LONG ? 10_000 : 400, jobs, folder({ 'a.csv': 'id\n1\n3\n' }));
    expect(growth).toMatchObject({ files: 0, listeners: 0 });
    expect(growth.heap).toBeLessThan(3 * MB);
    expect(growth.rss).toBeLessThan(64 * MB);
  },
);

test.runIf(seesOpenFiles)('the shared memory of finished operators does not pile up', () => {
  const path = folder({ 'a.csv': `id,note\n${range(400, (id) => `${id},${'x'.repeat(10_000)}\n`).join('')}` });
  const jobs = '() => diff({ ...options, before: file(), after: file() }).toArray()';
  // It rises and falls by some 200 MB between collections. Unheeded, it would grow by 20 MB a job.
  expect(growthOver(40, jobs, path).rss).toBeLessThan(400 * MB);
});

test('writers to standard output leave no listener on it', () => {
  const { stdout, stderr } = runScript(`
    import { pipeline } from 'node:stream/promises';
    import { writeRows } from 'rowdiff';
    for (let id = 0; id < 12; id++) await pipeline([{ id }], writeRows(process.stdout, { format: 'lines' }));`);
  expect([stdout.trim().split('\n').join(), stderr]).toEqual(['0,1,2,3,4,5,6,7,8,9,10,11', '']);
});
