import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { workspace } from './support.js';

const latin1 = (text) => Buffer.from(text, 'latin1');

test.each([
  ['-k id --encoding latin1', 'csv', 'c.csv', latin1('id,n\n1,é\n'), latin1('id,n\n1,ü\n'), 'id,n\n1,ü\n'],
  ['-k id --encoding latin1', 'csv', 'c.ndjson', latin1('id,n\n1,é\n'), latin1('id,n\n1,ü\n'), 'id,n\n1,ü\n'],
  ['--format lines', 'txt', 'c.ndjson', 'a\nb\n', 'b\nc\n', 'b\nc\n'],
  ['--format lines', 'txt', 'c.txt', 'a\nb\n', 'b\nc\n', 'b\nc\n'],
  ['-k id --delimiter ~', 'txt', 'c.csv', 'id~n\n1~a\n', 'id~n\n1~b\n', 'id~n\n1~b\n'],
  ['-k id --path rows', 'json', 'c.json', '{"rows":[{"id":1}]}', '{"rows":[{"id":2}]}', '[\n{"id":2}\n]\n'],
])('apply takes the flags of the diff: %s, %s through %s', (flags, extension, changes, before, after, expected) => {
  const { run } = workspace({ [`a.${extension}`]: before, [`b.${extension}`]: after });
  run(`diff a.${extension} b.${extension} ${flags} -o ${changes}`);
  expect(run(`apply a.${extension} ${changes} ${flags}`).stdout).toBe(expected);
});

test('lines that are sorted into a .txt file gain no header', () => {
  const { run, read } = workspace({ 'a.txt': 'b\t"x"\na\n' });
  run('sort a.txt --format lines -k line -o a.txt');
  expect(read('a.txt')).toBe('a\nb\t"x"\n');
});

test('the slices of a gzip file keep the extension of their format', () => {
  const { run } = workspace({ 'a.ndjson.gz': gzipSync('{"id":1}\n') });
  run('partition a.ndjson.gz -k id --parts 1 -o out');
  expect(run('sort out/part-0.ndjson.gz -k id').stdout).toBe('{"id":1}\n');
});

test('--stats - is standard output, unless rows go there', () => {
  const { run, list } = workspace({ 'a.csv': 'id\n1\n' });
  expect(JSON.parse(run('diff a.csv a.csv -k id -q --stats -').stdout)).toMatchObject({ identical: 1 });
  expect(run('diff a.csv a.csv -k id --stats -').stderr).toContain('only one output can go to standard output');
  expect(list()).toEqual(['a.csv']);
});

test.each(['--a-no-header -k 1=id', '--a-format lines -k line=id'])("b's rows keep their header under %s", (flags) => {
  const { run, read } = workspace({ 'a.csv': '1\n', 'b.csv': 'id,n\n2,x\n' });
  run(`intersect a.csv b.csv ${flags} --only-b out.txt`);
  expect(read('out.txt')).toBe('id\tn\n2\tx\n');
});
