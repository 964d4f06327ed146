import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { AFTER, BEFORE } from '../report/support.js';
import { BIN, rowdiff } from '../support/command.js';
import { folder } from '../support/files.js';

const { FORCE_COLOR: _, NO_COLOR: __, ...ENV } = process.env;
const FILES = { 'a.csv': BEFORE, 'b.csv': AFTER, 'more.csv': `${BEFORE}9,Vase,5,\n`, 'less.csv': 'id\n1\n2\n3\n4\n' };

function run(args, env = {}) {
  const path = folder(FILES);
  return { path, ...rowdiff(`diff ${args} -k id`, { cwd: path(), env: { ...ENV, ...env } }) };
}

test('in a pipe, rows go to stdout, and the counts and hints to stderr', () => {
  const { stdout, stderr } = run('a.csv b.csv');
  expect(stdout).toMatch(/^_change,id,/);
  expect(stderr).toMatch(/^1 added, 1 removed, 2 changed, 1 identical\n.*"name".*\n {2}--ignore-case\n$/);
});

test('--view shows rows, as many as --limit says, and --summary none', () => {
  const rows = (flags) => run(`a.csv b.csv ${flags}`).stdout.match(/^[-+~] \d/gm);
  expect(rows('--view')).toEqual(['+ 5', '- 3', '~ 1', '~ 2']);
  expect(rows('--view --limit 1 --include removed,added')).toEqual(['+ 5']);
  expect(run('a.csv b.csv --summary').stdout).toMatch(/^a\.csv → b\.csv, by id\n1 added.*--ignore-case\n$/s);
});

test('a view goes with an output file, and keeps out of rows on stdout', () => {
  const { stdout, path } = run('a.csv b.csv --summary -o out.csv');
  expect(stdout).toContain('max diff');
  expect(readFileSync(path('out.csv'), 'utf8')).toContain('added,5,Shelf');
  expect(run('a.csv b.csv --view -o -')).toMatchObject({
    stdout: expect.stringMatching(/^_change.*oak\n$/s),
    stderr: expect.stringContaining('max diff'),
  });
});

test('--quiet prints nothing, and still writes files', () => {
  const { path, ...result } = run('a.csv b.csv --quiet --stats stats.json');
  expect(result).toMatchObject({ status: 1, stdout: '', stderr: '' });
  expect(JSON.parse(readFileSync(path('stats.json')))).toMatchObject({ changed: 2 });
});

test.each([
  ['more.csv --fail-on removed,changed', 0],
  ['more.csv --fail-on added', 1],
  ['less.csv --fail-on columns', 1],
  ['more.csv --fail-on deleted', 2],
])('a.csv against %s exits %i', (args, status) => {
  expect(run(`a.csv ${args}`).status).toBe(status);
});

test('a failed diff leaves no page', () => {
  const { status, path } = run('a.csv missing.csv -o report.html');
  expect(status).toBe(2);
  expect(readdirSync(path()).sort()).toEqual(Object.keys(FILES).sort());
});

// util-linux's `script` gives the command a real terminal.
test.runIf(process.platform === 'linux')(
  'a terminal gets the view at its width, in colour unless NO_COLOR is set',
  () => {
    const command = 'stty cols 44 rows 30; "$NODE" "$BIN" diff a.csv b.csv -k id';
    const onTerminal = (env) =>
      spawnSync('script', ['-qc', command, '/dev/null'], {
        cwd: folder(FILES)(),
        encoding: 'utf8',
        env: { ...ENV, TERM: 'xterm', NODE: process.execPath, BIN, ...env },
      }).stdout;
    expect(onTerminal()).toContain('\x1b[32m+ 5');
    const plain = onTerminal({ NO_COLOR: '1' });
    expect(plain).toContain('\n+ 5  Shelf');
    expect(plain.split('\r\n').filter((line) => line.length > 44 || line.includes('\x1b'))).toEqual([]);
  },
);

test('the picture in the docs shows what the command prints today', () => {
  const inDocs = (name) => fileURLToPath(new URL(`../../docs/${name}`, import.meta.url));
  const { stdout } = spawnSync(process.execPath, [inDocs('terminal-view.js')], { encoding: 'utf8' });
  expect(stdout).toBe(readFileSync(inDocs('terminal-view.svg'), 'utf8'));
});
