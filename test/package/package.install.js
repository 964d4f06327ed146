import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { folder } from '../support/files.js';
import { node, ROOT } from '../support/script.js';

const npm = (args, cwd) => execFileSync('npm', args, { cwd, encoding: 'utf8', stdio: 'pipe' });
const table = (last) =>
  `id,v\n${Array.from({ length: 300_000 }, (_, id) => `${id},${id === 7 ? last : id}\n`).join('')}`;

/** Diffs the two files, and prints the count of changed rows and whether a thread answered. */
const JOB = `
let answers = 0;
process.on('worker', (worker) => worker.on('message', () => answers++));
const changes = diff({ key: 'id', before: readRows('a.csv'), after: readRows('b.csv'), threads: 2, batchSize: 500 });
changes.toArray().then(() => console.log(changes.stats.changed, answers > 1));`;
const TYPED = `const rows = [{ id: 1 }];
export async function first(): Promise<number | undefined> {
  for await (const change of rowdiff.diff({ key: 'id', before: rows, after: rows })) return change.after?.id;
}`;

const ORIGINS = {
  'a tarball'() {
    const path = folder();
    npm(['pack', '--pack-destination', path()], ROOT);
    return path(readdirSync(path())[0]);
  },
  'a git URL': () => `git+${pathToFileURL(ROOT)}`,
};

test.each(Object.keys(ORIGINS))('installed from %s, the command and the library do the main job', (origin) => {
  const path = folder({
    'package.json': '{}',
    'a.csv': table('old'),
    'b.csv': table('new'),
    'job.mjs': `import { diff, readRows } from 'rowdiff';${JOB}`,
    'job.cjs': `const { diff, readRows } = require('rowdiff');${JOB}`,
    'typed.mts': `import * as rowdiff from 'rowdiff';\n${TYPED}`,
    'typed.cts': `import rowdiff = require('rowdiff');\n${TYPED}`,
  });
  const options = { cwd: path(), encoding: 'utf8' };
  npm(['install', ORIGINS[origin]()], path());

  const { packages } = JSON.parse(readFileSync(path('package-lock.json'), 'utf8'));
  expect(Object.keys(packages).filter((name) => packages[name].hasInstallScript)).toEqual([]);
  expect(Object.keys(packages).length).toBeLessThan(30);

  const command = (...flags) =>
    spawnSync(path('node_modules/.bin/rowdiff'), ['diff', 'a.csv', 'b.csv', '--key=id', ...flags], options);
  expect(command('--threads=2', '--batch-size=4KB')).toMatchObject({
    status: 1,
    stdout: '_change,id,v\nchanged,7,new\n',
  });
  for (const output of ['report.html', 'report.xlsx']) expect(command('-o', output).status).toBe(1);
  for (const job of ['job.mjs', 'job.cjs'])
    expect(node([job], options)).toMatchObject({ status: 0, stdout: '1 true\n' });

  const tsc = [
    join(ROOT, 'node_modules/typescript/bin/tsc'),
    '--strict',
    '--noEmit',
    '--module',
    'nodenext',
    '--types',
    'node',
  ];
  npm(['install', '@types/node@20'], path());
  expect(node([...tsc, 'typed.mts', 'typed.cts'], options)).toMatchObject({ status: 0, stdout: '' });
});
