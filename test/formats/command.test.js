import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BIN, rowdiff } from '../support/command.js';
import { folder } from '../support/files.js';
import { workbook } from './support.js';

const CSV = 'id,n\n1,a\n';
const SHEETS = {
  S: [
    ['id', 'n'],
    [1, 'a'],
  ],
};
const SAME = '0 added, 0 removed, 0 changed, 1 identical\n';

test('writes NDJSON to standard output when the input is not text', () => {
  const cwd = folder({ 'a.xlsx': workbook(SHEETS) })();
  expect(rowdiff('sort a.xlsx --key id', { cwd }).stdout).toBe('{"id":1,"n":"a"}\n');
});

test('reads text on standard input beside a workbook, and a workbook beside text', () => {
  const cwd = folder({ 'a.xlsx': workbook(SHEETS), 'a.csv': CSV })();
  expect(rowdiff('diff a.xlsx - --key id', { cwd, input: CSV }).stderr).toBe(SAME);
  expect(rowdiff('diff a.csv - --key id', { cwd, input: workbook(SHEETS) }).stderr).toBe(SAME);
});

test('reads process substitutions', () => {
  const cwd = folder({ 'a.xlsx': workbook(SHEETS), 'a.csv': CSV })();
  const script = '"$0" "$1" diff <(gzip <a.csv) <(cat a.xlsx) --key id';
  expect(spawnSync('bash', ['-c', script, process.execPath, BIN], { cwd, encoding: 'utf8' }).stderr).toBe(SAME);
});

test('writes a header with an unnamed column back as it was', () => {
  expect(rowdiff('sort - --key n', { input: ',n\n0,a\n' }).stdout).toBe(',n\n0,a\n');
});

test.each(['parquet', 'xls'])('refuses to write .%s', (extension) => {
  const cwd = folder({ 'a.csv': CSV })();
  const { status, stderr } = rowdiff(`sort a.csv --key id -o b.${extension}`, { cwd });
  expect([status, readdirSync(cwd)]).toEqual([2, ['a.csv']]);
  expect(stderr).toContain(`.${extension} files can be read, but not written`);
});

test('says what to install for .xls', () => {
  const at = folder({ 'a.xls': workbook(SHEETS, 'xls') });
  const modules = join(dirname(BIN), '../node_modules');
  cpSync(dirname(BIN), at(), { recursive: true });
  mkdirSync(at('node_modules'));
  for (const name of readdirSync(modules))
    if (name !== '@e965') symlinkSync(join(modules, name), at(`node_modules/${name}`));
  const options = { cwd: at(), encoding: 'utf8', env: {} };
  expect(spawnSync(process.execPath, ['cli.cjs', 'sort', 'a.xls', '-k', 'id'], options).stderr).toContain(
    'npm install @e965/xlsx',
  );
});

test('sweeps the draft of a killed run, but not that of a live one', async () => {
  const cwd = folder({ 'a.csv': CSV })();
  const drafts = () => readdirSync(cwd).filter((name) => name.startsWith('.out.csv.'));
  const waiting = spawn(process.execPath, [BIN, 'sort', '-', '--key', 'id', '-o', 'out.csv'], { cwd });
  onTestFinished(() => waiting.kill());
  await vi.waitFor(() => expect(drafts()).toHaveLength(1), 20_000);
  rowdiff('sort a.csv --key id -o out.csv', { cwd });
  expect(drafts()).toHaveLength(1);
  waiting.kill('SIGKILL');
  await once(waiting, 'exit');
  rowdiff('sort a.csv --key id -o out.csv', { cwd });
  expect(readdirSync(cwd).sort()).toEqual(['a.csv', 'out.csv']);
});

test('a file sorted in place keeps its semicolons, and another format gets its own delimiter', () => {
  const path = folder({ 'a.csv': 'id;size\n2;1,5\n1;"a;b"\n' });
  for (const output of ['a.tsv', 'a.csv']) rowdiff(`sort a.csv --key id -o ${output}`, { cwd: path() });
  expect(readFileSync(path('a.csv'), 'utf8')).toBe('id;size\n1;"a;b"\n2;1,5\n');
  expect(readFileSync(path('a.tsv'), 'utf8')).toBe('id\tsize\n1\t"a;b"\n2\t1,5\n');
});
