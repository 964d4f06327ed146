import { existsSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { rowdiff } from '../support/command.js';
import { folder } from '../support/files.js';

const latin1 = (text) => Buffer.from(text, 'latin1');

test.each([
  ['-k id --encoding latin1', 'csv', 'c.csv', latin1('id,n\n1,é\n'), latin1('id,n\n1,ü\n'), 'id,n\n1,ü\n'],
  ['-k id --encoding latin1', 'csv', 'c.ndjson', latin1('id,n\n1,é\n'), latin1('id,n\n1,ü\n'), 'id,n\n1,ü\n'],
  ['--format lines', 'txt', 'c.ndjson', 'a\nb\n', 'b\nc\n', 'b\nc\n'],
  ['--format lines', 'txt', 'c.txt', 'a\nb\n', 'b\nc\n', 'b\nc\n'],
  ['-k id --delimiter ~', 'txt', 'c.csv', 'id~n\n1~a\n', 'id~n\n1~b\n', 'id~n\n1~b\n'],
  ['-k id --path rows', 'json', 'c.json', '{"rows":[{"id":1}]}', '{"rows":[{"id":2}]}', '[\n{"id":2}\n]\n'],
])('apply takes the flags of the diff: %s, %s through %s', (flags, extension, changes, before, after, expected) => {
  const cwd = folder({ [`a.${extension}`]: before, [`b.${extension}`]: after })();
  rowdiff(`diff a.${extension} b.${extension} ${flags} -o ${changes}`, { cwd });
  expect(rowdiff(`apply a.${extension} ${changes} ${flags}`, { cwd }).stdout).toBe(expected);
});

test('lines that are sorted into a .txt file gain no header', () => {
  const path = folder({ 'a.txt': 'b\t"x"\na\n' });
  rowdiff('sort a.txt --format lines -k line -o a.txt', { cwd: path() });
  expect(readFileSync(path('a.txt'), 'utf8')).toBe('a\nb\t"x"\n');
});

test('the slices of a gzip file keep the extension of their format', () => {
  const cwd = folder({ 'a.ndjson.gz': gzipSync('{"id":1}\n') })();
  rowdiff('partition a.ndjson.gz -k id --parts 1 -o out', { cwd });
  expect(rowdiff('sort out/part-0.ndjson.gz -k id', { cwd }).stdout).toBe('{"id":1}\n');
});

test('--stats - is standard output, unless rows go there', () => {
  const path = folder({ 'a.csv': 'id\n1\n' });
  const run = (flags) => rowdiff(`diff a.csv a.csv -k id ${flags}`, { cwd: path() });
  expect(JSON.parse(run('-q --stats -').stdout)).toMatchObject({ identical: 1 });
  expect(run('--stats -').stderr).toContain('only one output can go to standard output');
  expect(existsSync(path('-'))).toBe(false);
});

test.each(['--a-no-header -k 1=id', '--a-format lines -k line=id'])("b's rows keep their header under %s", (flags) => {
  const path = folder({ 'a.csv': '1\n', 'b.csv': 'id,n\n2,x\n' });
  rowdiff(`intersect a.csv b.csv ${flags} --only-b out.txt`, { cwd: path() });
  expect(readFileSync(path('out.txt'), 'utf8')).toBe('id\tn\n2\tx\n');
});
