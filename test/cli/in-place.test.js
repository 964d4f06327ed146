import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { workbook } from '../formats/support.js';
import { rowdiff } from '../support/command.js';
import { folder } from '../support/files.js';
import { range } from '../support/rows.js';

const utf8 = (text) => Buffer.from(text);
const utf16 = (text) => Buffer.from(text, 'utf16le');
const utf16be = (text) => utf16(text).swap16();

function sortInPlace(name, content, ...flags) {
  const path = folder({ [name]: content });
  const { status, stderr } = rowdiff(['sort', name, '-k', 'id', '-o', `./${name}`, ...flags], { cwd: path() });
  expect(readdirSync(path())).toEqual([name]);
  return { status, stderr, bytes: readFileSync(path(name)) };
}

test.each([
  ['its mark', 'a.csv', utf8, '\ufeffid,v\n2,é\n1,a\n', '\ufeffid,v\n1,a\n2,é\n'],
  ['CRLF, but not in cells', 'a.csv', utf8, 'id,v\r\n2,"x\ny"\r\n1,5" a\r\n', 'id,v\r\n1,5" a\r\n2,"x\ny"\r\n'],
  ['one CR of two', 'a.csv', utf8, 'id,"v"\r\r\n2,b\r\r\n1,a\r\r\n', 'id,v\r\n1,a\r\n2,b\r\n'],
  ['a title that is no row', 'a.csv', utf8, '"May" list\nid,v\n2,b\n1,a\n', '"May" list\nid,v\n1,a\n2,b\n'],
  ['CR', 'a.csv', utf8, 'id;v\r2;b\r1;a\r', 'id;v\r1;a\r2;b\r'],
  ['UTF-16', 'a.txt', utf16, '\ufeffid\tv\r\n2\t😀\r\n1\ta\r\n', '\ufeffid\tv\r\n1\ta\r\n2\t😀\r\n'],
  ['big-endian UTF-16', 'a.csv', utf16be, '\ufeffid\n2\n1\n', '\ufeffid\n1\n2\n'],
  ['tabs, whatever its name', 'a.csv', utf8, 'id\tv\n2\tb\n1\ta\n', 'id\tv\n1\ta\n2\tb\n'],
  [
    'the line that names its delimiter',
    'a.csv',
    utf8,
    'sep=;\r\nid;v\r\n2;b\r\n1;a',
    'sep=;\r\nid;v\r\n1;a\r\n2;b\r\n',
  ],
  ['its title', 'a.csv', utf8, 'May\n\nid,"v\nw"\n2,b\n1,a\n', 'May\n\nid,"v\nw"\n1,a\n2,b\n'],
  ['CRLF in NDJSON', 'a.ndjson', utf8, '{"id":2}\r\n{"id":1}\r\n', '{"id":1}\r\n{"id":2}\r\n'],
  ['CRLF in JSON', 'a.json', utf8, '[\r\n{"id":2},{"id":1}]', '[\r\n{"id":1},\r\n{"id":2}\r\n]\r\n'],
])('a file that is sorted onto itself keeps %s', (_what, name, encode, before, after) => {
  expect(sortInPlace(name, encode(before)).bytes.toString('latin1')).toBe(encode(after).toString('latin1'));
});

test('so does a compressed one, over many pieces of output', () => {
  const text = (ids) => `\ufeffid,v\r\n${ids.map((id) => `${id},"é\n${'x'.repeat(50)}"\r\n`).join('')}`;
  const ids = range(30_000, (at) => at + 100_000);
  const { bytes } = sortInPlace('a.csv.gz', gzipSync(utf16(text(ids.toReversed()))));
  expect(gunzipSync(bytes).equals(utf16(text(ids)))).toBe(true);
});

test('it keeps the format that was named over that of its extension', () => {
  expect(`${sortInPlace('a.json', '{"id":2}\n{"id":1}\n', '--format', 'ndjson').bytes}`).toBe('{"id":1}\n{"id":2}\n');
});

test('a legacy encoding becomes UTF-8 with a mark, so the same command works twice', () => {
  const once = sortInPlace('a.csv', Buffer.from('id\né\na\n', 'latin1'), '--encoding', 'windows-1252').bytes;
  const twice = sortInPlace('a.csv', once, '--encoding', 'windows-1252').bytes;
  expect([`${once}`, `${twice}`]).toEqual(['\ufeffid\na\né\n', '\ufeffid\na\né\n']);
});

test('apply keeps the form of the file that it replaces, and writes any other plainly', () => {
  const path = folder({ 'a.csv': '\ufeffid,v\r\n1,a\r\n', 'c.csv': '_change,id,v\nadded,2,b\n' });
  for (const name of ['b.csv', 'a.csv']) rowdiff(`apply a.csv c.csv -k id -o ${name}`, { cwd: path() });
  expect(['a.csv', 'b.csv'].map((name) => readFileSync(path(name), 'utf8'))).toEqual([
    '\ufeffid,v\r\n1,a\r\n2,b\r\n',
    'id,v\n1,a\n2,b\n',
  ]);
});

const SHEET = [['id'], [2], [1]];

test.each([[SHEET], [[[], ...SHEET]]])('a workbook of one plain sheet, %j, can be replaced', (rows) => {
  const { bytes } = sortInPlace('a.xlsx', workbook({ One: rows }));
  expect(rowdiff('sort - --format xlsx -k id:desc', { input: bytes }).stdout).toBe('{"id":2}\n{"id":1}\n');
});

test.each([
  ['a.xlsx', workbook({ One: SHEET, Two: SHEET })],
  ['titled.xlsx', workbook({ One: [['Stock in May'], [], ...SHEET] })],
  ['a.json', utf8('{"next":7,"data":[{"id":2},{"id":1}]}'), '--path', 'data'],
])('%s is not replaced where it holds more than its rows', (name, content, ...flags) => {
  const { status, stderr, bytes } = sortInPlace(name, content, ...flags);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^rowdiff: \S+: the file holds .* would be lost/)]);
  expect(bytes.equals(content)).toBe(true);
});

test('apply does not replace a sheet that has a title, and writes its rows to any other file', () => {
  const titled = workbook({ One: [['Stock in May'], ...SHEET] });
  const path = folder({ 'a.xlsx': titled, 'c.csv': '_change,id\nadded,3\n' });
  const [refused, done] = ['a', 'b'].map((name) =>
    rowdiff(`apply a.xlsx c.csv -k id -o ${name}.xlsx`, { cwd: path() }),
  );
  expect([refused.status, done.status]).toEqual([2, 0]);
  expect(refused.stderr).toContain('the file holds rows above its header, which would be lost');
  expect(readFileSync(path('a.xlsx')).equals(titled)).toBe(true);
});
