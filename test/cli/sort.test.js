import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BIN, rowdiff } from '../support/command.js';
import { folder } from '../support/files.js';
import { openFiles, seesOpenFiles } from '../support/leaks.js';
import { range } from '../support/rows.js';

const COUNT = 30_000;
const table = (idAt) => `id,text\n${range(COUNT, (at) => `${idAt(at)},some text\n`).join('')}`;
const [SORTED, SHUFFLED] = [table((at) => at), table((at) => (at * 7919) % COUNT)];
const inShell = (script, cwd) => spawnSync('sh', ['-c', script, process.execPath, BIN], { cwd, encoding: 'utf8' });

test('sorts a file onto itself, stably, and keeps its permissions', () => {
  const path = folder({ 'a.csv': 'id,v\n10,a\n9,b\n10,c\n9,a\n' });
  chmodSync(path('a.csv'), 0o640);
  expect(rowdiff('sort a.csv --key id:number -o a.csv', { cwd: path() }).status).toBe(0);
  expect(readFileSync(path('a.csv'), 'utf8')).toBe('id,v\n9,b\n9,a\n10,a\n10,c\n');
  expect(statSync(path('a.csv')).mode & 0o777).toBe(0o640);
});

test('leaves a file that it was to sort onto itself as it was, when a row is bad', () => {
  const path = folder({ 'a.csv': 'id\n2\n1,1\n' });
  expect(rowdiff('sort a.csv --key id -o a.csv', { cwd: path() }).status).toBe(2);
  expect([readdirSync(path()), readFileSync(path('a.csv'), 'utf8')]).toEqual([['a.csv'], 'id\n2\n1,1\n']);
});

test('sorts stdin to stdout, and passes NDJSON on as it stands', () => {
  const { stdout } = rowdiff('sort - --format ndjson --key id:desc', { input: '{"id": 1.0}\n{"id":2}\n' });
  expect(stdout).toBe('{"id":2}\n{"id": 1.0}\n');
});

test('merges hundreds of runs with at most 64 open files', () => {
  const path = folder({ 'a.csv': SHUFFLED });
  const result = inShell('ulimit -n 64 && "$0" "$1" sort a.csv --key id:number --memory 16KB --temp-dir .', path());
  expect([result.stderr, result.stdout === SORTED, readdirSync(path())]).toEqual(['', true, ['a.csv']]);
});

test('says nothing when its reader stops early', () => {
  const result = inShell('"$0" "$1" sort a.csv --key id:number | head -2', folder({ 'a.csv': SHUFFLED })());
  expect([result.stdout, result.stderr]).toEqual(['id,text\n0,some text\n', '']);
});

test('names an output that cannot be written', () => {
  const { status, stderr } = rowdiff('sort - --key id -o missing/out.csv', { cwd: folder()(), input: 'id\n' });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^rowdiff: missing\/out\.csv: .*no such file or folder/)]);
});

test.each(['SIGINT', 'SIGTERM'])('%s in the middle of a sort leaves no file', async (signal) => {
  const [out, temp] = [folder(), folder()];
  const args = ['sort', '-', '--key', 'id', '--memory', '64KB', '--temp-dir', temp(), '-o', out('sorted.csv')];
  const child = spawn(process.execPath, [BIN, ...args]);
  onTestFinished(() => child.kill('SIGKILL'));
  await new Promise((resolve) => child.stdin.write(SHUFFLED, resolve));
  await vi.waitUntil(
    () => readdirSync(out()).length > 0 && (!seesOpenFiles || openFiles(temp(), child.pid).length > 0),
    20_000,
  );
  child.kill(signal);
  expect(await once(child, 'exit')).toEqual([null, signal]);
  expect([...readdirSync(out()), ...readdirSync(temp())]).toEqual([]);
});
