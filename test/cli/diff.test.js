import { closeSync, linkSync, openSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { rowdiff } from '../support/command.js';
import { workspace } from './support.js';

const OLD = 'id,name,price\n2,pear,2.00\n1,apple,1.50\n';
const NEW = 'id,name,price\n3,"fig, dried",4\n2,pear,2.5\n';
const FLAT = '_change,id,name,price\nremoved,1,apple,1.50\nchanged,2,pear,2.5\nadded,3,"fig, dried",4\n';

const inFolder = (files) => workspace({ 'old.csv': OLD, 'new.csv': NEW, ...files });

test('exits 1 when the inputs differ, with rows on stdout and the summary on stderr', () => {
  const { status, stdout, stderr } = inFolder().run('diff old.csv new.csv --key id');
  expect([status, stdout]).toEqual([1, FLAT]);
  expect(stderr).toContain('1 added, 1 removed, 1 changed, 0 identical');
});

test('exits 0 when they are the same, even across formats', () => {
  const json = '[{"id":1,"name":"apple","price":1.5},{"price":2,"id":2,"name":"pear"}]';
  expect(inFolder({ 'same.json': json }).run('diff old.csv same.json --key id').status).toBe(0);
});

test('a column on one side only is a difference, unless --shared-columns is given', () => {
  const { run } = inFolder({ 'a.csv': 'id,note\n1,\n', 'b.csv': 'id\n1\n' });
  expect(run('diff a.csv b.csv --key id')).toMatchObject({ status: 1, stderr: expect.stringContaining('"note"') });
  expect(run('diff a.csv b.csv --key id --shared-columns').status).toBe(0);
});

test('writes events to a JSON format, and the counts to --stats', () => {
  const { run, read } = inFolder();
  expect(run('diff old.csv new.csv --key id --include changed -o out.ndjson --stats stats.json').stdout).toBe('');
  expect(JSON.parse(read('out.ndjson'))).toEqual({
    type: 'changed',
    key: { id: '2' },
    before: { id: '2', name: 'pear', price: '2.00' },
    after: { id: '2', name: 'pear', price: '2.5' },
    columns: ['price'],
  });
  expect(JSON.parse(read('stats.json'))).toEqual({
    added: 1,
    removed: 1,
    changed: 1,
    identical: 0,
    columns: { price: 1 },
    onlyBefore: [],
    onlyAfter: [],
  });
});

test('reads either input from stdin, but not both', () => {
  const { run } = inFolder();
  expect(run('diff - new.csv --key id', { input: OLD }).stdout).toBe(FLAT);
  expect(run('diff old.csv - --key id', { input: NEW }).stdout).toBe(FLAT);
  expect(run('diff - - --key id', { input: NEW }).status).toBe(2);
});

test.each(['', ' --sorted'])('keeps a column that first appears in a late row%s', (sorted) => {
  const rows = Array.from({ length: 30_000 }, (_, id) => `{"id":${id}}\n`).join('');
  const { run, read } = inFolder({ 'a.ndjson': '', 'b.ndjson': `${rows}{"id":30000,"late":"x"}\n` });
  run(`diff a.ndjson b.ndjson --key id -o out.csv${sorted}`);
  const lines = read('out.csv').split('\n');
  expect([...lines.slice(0, 2), lines.at(-2)]).toEqual(['_change,id,late', 'added,0,', 'added,30000,x']);
});

test('gives the same result in any locale and time zone', () => {
  const { run } = inFolder({ 'a.csv': 'id,at\nI,2024-03-31 02:30\nä,\n', 'b.csv': 'id,at\ni,2024-03-31T02:30Z\nz,\n' });
  const env = { ...process.env, TZ: 'Europe/Berlin', LC_ALL: 'tr_TR.UTF-8' };
  const { stdout } = run('diff a.csv b.csv --key id:ignore-case --type at:timestamp', { env });
  expect(stdout).toBe('_change,id,at\nadded,z,\nremoved,ä,\n');
});

test.each([
  ['a broken order promise', 'bad.csv', 'id\n1\n3\n2\n', '--sorted', /bad\.csv:4 \(after\): .*id="2" follows id="3"/],
  ['a duplicate key', 'bad.csv', 'id\n1\n2\n1\n', '', /bad\.csv:4 \(after\): duplicate key id="1", on lines 2 and 4/],
  ['a ragged row', 'bad.csv', 'id,v\n1,"a\nb"\n2,x,y\n', '', /bad\.csv:4 \(after\): expected 2 cells/],
  ['an open quote', 'bad.csv', 'id,v\n1,a\n2,"b\n3,c\n', '', /bad\.csv:3 \(after\): .*never closed/],
  ['invalid UTF-8', 'bad.csv', Buffer.from('id\n1\n\xff\n', 'latin1'), '', /bad\.csv:3 \(after\): .*UTF-8/],
  ['invalid NDJSON', 'bad.ndjson', '{"id":1}\n{"id":2,}\n', '', /bad\.ndjson:2 \(after\): .*JSON/],
  ['a JSON array cut short', 'bad.json', '[\n{"id":1},\n{"id":', '', /bad\.json:3 \(after\): .*JSON/],
  ['a file with no header', 'bad.csv', '', '', /bad\.csv \(after\): .*header/],
  ['a missing key column', 'bad.csv', 'idd\n1\n', '', /bad\.csv \(after\): .*Did you mean "idd"/],
  ['a missing compared column', 'bad.csv', 'id,name\n', '--compare nmae', /"nmae".*Did you mean "name"/],
  ['a missing file', 'bad.csv', undefined, '', /bad\.csv \(after\): .*no such file/],
  ['a bad option', 'bad.csv', 'id\n', '--memory lots', /"memory" cannot be "lots"/],
])('%s gets one line, exit 2 and no output file', (_name, file, content, flags, message) => {
  const { run, list } = inFolder({ 'good.csv': 'id\n1\n', ...(content !== undefined && { [file]: content }) });
  const listed = list();
  const { status, stderr } = run(`diff good.csv ${file} --key id -o out.csv --stats stats.json ${flags}`.trim());
  expect(stderr).toMatch(message);
  expect([status, stderr.split('\n').length, list()]).toEqual([2, 2, listed]);
});

describe('refuses an output that is an input', () => {
  test.each(['-o new.csv', '-o ./soft.csv', '-o hard.csv', '--stats old.csv', '-o x.json --stats x.json'])(
    '%s',
    (flags) => {
      const { run, path, read } = inFolder();
      symlinkSync(path('old.csv'), path('soft.csv'));
      linkSync(path('old.csv'), path('hard.csv'));
      expect(run(`diff old.csv new.csv --key id ${flags}`)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('would be lost'),
      });
      expect([read('old.csv'), read('new.csv')]).toEqual([OLD, NEW]);
    },
  );

  test('that comes through stdin', () => {
    const { run, path, read } = inFolder();
    const stdin = openSync(path('old.csv'));
    const { status } = run('diff - new.csv --key id -o old.csv', { stdio: [stdin] });
    closeSync(stdin);
    expect([status, read('old.csv')]).toEqual([2, OLD]);
  });
});

test.each(['diff', 'sort'])('%s --help shows examples', (command) => {
  expect(rowdiff([command, '--help'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`Examples:\n  rowdiff ${command} `),
  });
});

test.each(['diff old.csv', 'diff old.csv new.csv --nonsense', 'nonsense', 'sort old.csv'])('"%s" exits 2', (args) => {
  expect(inFolder().run(args).status).toBe(2);
});
