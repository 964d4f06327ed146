import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BIN } from '../support/command.js';
import { folder } from '../support/files.js';
import { workspace } from './support.js';

const FILES = { 'a.csv': 'id,n\n1,a\n2,b\n3,c\n', 'b.csv': 'id,n\n1,a\n3,C\n4,d\n' };

const inFolder = (files) => workspace({ ...FILES, ...files });

test('diff gives flagged rows in JSON once a flag asks for them, and a limit leaves the exit code', () => {
  const { run, read } = inFolder();
  const { status } = run('diff a.csv b.csv -k id --codes removed=9 --select id,was=before.n --limit 1 -o out.ndjson');
  expect([status, read('out.ndjson')]).toEqual([1, '{"_change":9,"id":"2","was":"b"}\n']);
});

test('intersect writes three files and its counts', () => {
  const { run, read } = inFolder();
  const { status } = run('intersect a.csv b.csv -k id --both x.csv --only-a y.ndjson --only-b z.tsv --stats s.json');
  expect([status, read('x.csv'), read('y.ndjson'), read('z.tsv'), JSON.parse(read('s.json'))]).toEqual([
    0,
    'id,n,n1\n1,a,a\n3,c,C\n',
    '{"id":"2","n":"b"}\n',
    'id\tn\n4\td\n',
    { both: 2, onlyA: 1, onlyB: 1 },
  ]);
});

test('intersect takes a transform from a module', () => {
  const module = "export default async (a, b) => (a.n === b.n ? Symbol.for('rowdiff.SKIP') : { both: a.n + b.n });";
  expect(inFolder({ 't.mjs': module }).run('intersect a.csv b.csv -k id --transform t.mjs').stdout).toBe('both\ncC\n');
});

test('apply can replace its first input, and undo that', () => {
  const { run, read } = inFolder();
  run('diff a.csv b.csv -k id -o c.ndjson');
  expect(run('apply a.csv c.ndjson -k id -o a.csv')).toMatchObject({
    status: 0,
    stderr: '1 added, 1 removed, 1 changed\n',
  });
  expect(read('a.csv')).toBe(FILES['b.csv']);
  expect(run('apply a.csv c.ndjson -k id --reverse').stdout).toBe(FILES['a.csv']);
});

test('apply writes rejected events as flagged rows to a tabular file', () => {
  const { run, read } = inFolder({ 'c.ndjson': '{"type":"added","key":{"id":"1"},"after":{"id":"1","n":"z"}}\n' });
  expect(run('apply a.csv c.ndjson -k id --rejects r.csv')).toMatchObject({ status: 0, stdout: FILES['a.csv'] });
  expect(read('r.csv')).toBe('_change,id,n,reason\nadded,1,z,the key to add exists\n');
});

test('apply reads changes without a header from standard input', () => {
  const { run } = inFolder();
  const changes = run('diff a.csv b.csv -k 1 --no-header').stdout;
  expect(run('apply a.csv - -k 1 --no-header', { input: changes }).stdout).toBe('1,a\n3,C\n4,d\nid,n\n');
});

test('partition writes every slice with its header, and refuses to mix them with others', () => {
  const { run, read, list } = inFolder({ 'k.csv': 'k\nhello\n007\nYes\n' });
  expect(run('partition k.csv -k k --parts 4 -o out').status).toBe(0);
  expect(list('out').map((name) => [name, read(`out/${name}`)])).toEqual([
    ['part-0.csv', 'k\n007\n'],
    ['part-1.csv', 'k\n'],
    ['part-2.csv', 'k\n'],
    ['part-3.csv', 'k\nhello\nYes\n'],
  ]);
  expect(run('partition k.csv -k k --parts 2 -o out').stderr).toContain('another partitioning');
});

test('a signal takes away the folders that partition made', async () => {
  const path = folder();
  const child = spawn(process.execPath, [BIN, ...'partition - -k id --parts 2 -o new/out'.split(' ')], { cwd: path() });
  onTestFinished(() => child.kill('SIGKILL'));
  await vi.waitUntil(() => existsSync(path('new/out')) && readdirSync(path('new/out')).length === 2, 20_000);
  child.kill('SIGTERM');
  await once(child, 'exit');
  expect(readdirSync(path())).toEqual([]);
});

test.each([
  ['intersect a.csv b.csv -k id --both x.csv --only-a b.csv', 'is also an input'],
  ['intersect a.csv b.csv -k id --both - --only-a -', 'only one output'],
  ['intersect a.csv b.csv -k id --both x.csv --transform none.mjs', 'cannot be loaded'],
  ['intersect a.csv c.csv -k id --both x.csv --only-a none/y.csv', 'cannot be written'],
  ['apply a.csv c.csv -k id -o a.csv', 'c.csv:2 (changes): the change for id="1" does not fit'],
  ['apply a.csv c.csv -k id -o c.csv', 'is also an input'],
  ['apply a.csv c.csv -k id -o x.csv --rejects a.csv', 'is also an input'],
  ['partition a.csv -k id --parts 2 -o new --memory 512', 'needs a unit, as in 512MB'],
  ['partition a.csv -k di --parts 2 -o new/folder', 'Did you mean "id"'],
])('%s fails and leaves no trace', (args, words) => {
  const { run, read, list } = inFolder({ 'c.csv': '_change,id\nadded,1\n' });
  expect(run(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(words) });
  expect([list(), read('a.csv')]).toEqual([['a.csv', 'b.csv', 'c.csv'], FILES['a.csv']]);
});
