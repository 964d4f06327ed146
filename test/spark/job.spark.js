import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { BIN, rowdiff } from '../support/command.js';
import { folder } from '../support/files.js';

const JOB = fileURLToPath(new URL('../../examples/spark/diff_job.py', import.meta.url));
const NOTES = ['plain', '"a, b"', '"say ""hi"""', '"two\nlines"', '大阪', '', ' padded ', 'back\\slash'];

function table(ids, amountOf, emptyRegion) {
  const rows = ids.map((id) => `${['north', 'south', emptyRegion][id % 3]},${id},${amountOf(id)},${NOTES[id % 8]}\n`);
  return `region,id,amount.net,note\n${rows.join('')}`;
}

function spark(path, ...flags) {
  const args = [JOB, 'before.csv', 'after.csv', 'out', '--partitions=5', `--rowdiff=${process.execPath} ${BIN}`];
  const env = { ...process.env, SPARK_LOCAL_IP: '127.0.0.1' };
  const local = ['--master', 'local[2]', '--conf', 'spark.ui.enabled=false'];
  const run = spawnSync('spark-submit', [...local, ...args, ...flags], { cwd: path(), env, encoding: 'utf8' });
  if (run.error) throw new Error('This test needs spark-submit on PATH: see docs/scaling.md.', { cause: run.error });
  return run;
}

const linesOf = (file) => readFileSync(file, 'utf8').split('\n').filter(Boolean);

test('the changes and stats from Spark equal those of one process', () => {
  const ids = Array.from({ length: 3000 }, (_, id) => (id * 7) % 3000);
  const path = folder({
    'before.csv': table(
      ids.filter((id) => id % 100 !== 1),
      (id) => id,
      '',
    ),
    'after.csv': table(ids.filter((id) => id % 50 !== 2).reverse(), (id) => (id % 10 ? id : `${id}.0`), '""'),
  });
  rowdiff('diff before.csv after.csv --key region,id -o one.ndjson --stats one.json', { cwd: path() });

  const run = spark(path, '--key=region,id');

  expect(run.status, run.stderr).toBe(0);
  const stats = JSON.parse(run.stdout.trim().split('\n').at(-1));
  expect(stats).toMatchObject({ added: 30, removed: 60, changed: 300, identical: 2610 });
  expect(stats).toEqual(JSON.parse(readFileSync(path('one.json'), 'utf8')));
  const parts = readdirSync(path('out')).filter((name) => name.startsWith('part-'));
  expect(parts).toHaveLength(5);
  expect(parts.flatMap((name) => linesOf(path(`out/${name}`))).sort()).toEqual(linesOf(path('one.ndjson')).sort());
});

test('a duplicate key fails the job with the message of rowdiff', () => {
  const path = folder({ 'before.csv': 'id,n\nk,1\nk,2\n', 'after.csv': 'id,n\nk,1\n' });
  const run = spark(path, '--key=id');
  expect(run.status).not.toBe(0);
  expect(run.stdout + run.stderr).toContain('duplicate key id="k"');
});
