import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { readRows, sort } from '../../../index.ts';
import { failure, rowsOf } from '../support.js';

const ROWS = [
  { id: '1', name: 'Zoë', size: '1,5' },
  { id: '2', name: 'a;b|c', size: null },
];
const BODY = '1,Zoë,"1,5"\n2,a;b|c,\n';
const CLEAN = `id,name,size\n${BODY}`;
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

describe.each([undefined, 'id'])('with the key %s, and in chunks of any size', (key) => {
  test.each(
    Object.entries({
      semicolons: 'id;name;size\n1;Zoë;1,5\n2;"a;b|c";\n',
      tabs: 'id\tname\tsize\n1\tZoë\t1,5\n2\ta;b|c\t',
      bars: 'id|name|size\n1|Zoë|1,5\n2|"a;b|c"|\n',
      'quoted cells between semicolons': '"id";"name";"size"\n"1";"Zoë";"1,5"\n"2";"a;b|c";""\n',
      'a space after each comma': 'id, "name", size\n1, Zoë, "1,5"\n2, a;b|c, \n',
      'a sep= line': 'sep=^\r\nid^name^size\r\n1^Zoë^1,5\r\n2^a;b|c^\r\n',
      CRLF: CLEAN.replaceAll('\n', '\r\n'),
      CR: CLEAN.replaceAll('\n', '\r'),
      'CR CR LF': CLEAN.replaceAll('\n', '\r\r\n'),
      'a title': `Stock\n${CLEAN}`,
      'a title as a spreadsheet saves it': `Stock,,\n,,\n${CLEAN}`,
      'a title with a comma': 'Stock, March;;\n;;\nid;name;size\n1;Zoë;1,5\n2;"a;b|c";\n',
      'a title and details': `Stock\nExported,today\n\n${CLEAN}`,
      'empty rows': '\n  \n,,\nid,name,size\n,,\n1,Zoë,"1,5"\n\n2,a;b|c,\n,,\n',
      'spaces around names': ` id ,name , size\n${BODY}`,
      'unnamed last columns': CLEAN.replaceAll('\n', ',,\n'),
      'a BOM': `\ufeff${CLEAN}`,
      'UTF-16LE': utf16(CLEAN),
      'UTF-16BE': utf16(CLEAN).swap16(),
    }),
  )('reads a file with %s', async (_, content) => {
    for (const chunk of [1, 7, Infinity]) expect(await rowsOf(content, { key, chunk })).toEqual(ROWS);
  });
});

test.each([
  ['titles as wide as the table', 'Region,North\nID ,n\n1,a\n', { key: 'id' }, [{ ID: '1', n: 'a' }]],
  ['a title with loose quotes', '"Q1" stock\nid,n\n1,a\n', { key: 'id' }, [{ id: '1', n: 'a' }]],
  ['one column', 'id\na;b\nc|d\n', {}, [{ id: 'a;b' }, { id: 'c|d' }]],
  ['one column whose name is the key', 'a;b\n1;2\n', { key: [{ name: 'a;b' }] }, [{ 'a;b': '1;2' }]],
  ['commas in the names of a semicolon file', 'id;w, h, d\n1;2\n', {}, [{ id: '1', 'w, h, d': '2' }]],
  [
    'decimal commas without a header',
    '1,5;2,5\n3,5;4,5\n',
    { header: false },
    [
      { 1: '1,5', 2: '2,5' },
      { 1: '3,5', 2: '4,5' },
    ],
  ],
  ['commas under the format tsv', 'id,n\n1,a\n', { format: 'tsv' }, [{ id: '1', n: 'a' }]],
  ['only the delimiter that is given', 'a,b;c\n1,2;3\n', { delimiter: ';' }, [{ 'a,b': '1,2', c: '3' }]],
  ['spaces that the header has only in part', 'a, b,c\n1, 2,3\n', {}, [{ a: '1', b: ' 2', c: '3' }]],
  ['a line break in a name of a CR file', 'id,"a\nb"\r1,2\r', {}, [{ id: '1', 'a\nb': '2' }]],
  ['an unnamed index', ',n\n0,a\n', { key: 'unnamed#1' }, [{ 'unnamed#1': '0', n: 'a' }]],
  ['several unnamed columns', 'id,,,n\n1,2,3,4\n', {}, [{ id: '1', 'unnamed#2': '2', 'unnamed#3': '3', n: '4' }]],
  [
    'data under an unnamed last column',
    'id,,\n1,,\n2,x,\n',
    {},
    [
      { id: '1', 'unnamed#2': null },
      { id: '2', 'unnamed#2': 'x' },
    ],
  ],
  ['a name that begins like Parquet', 'PAR1,b\n1,2\n', {}, [{ PAR1: '1', b: '2' }]],
  ['windows-1252', Buffer.from('n\n\x80\xe9\n', 'latin1'), { encoding: 'windows-1252' }, [{ n: '€é' }]],
  ['GBK', Buffer.from('n\n\xd6\xd0\xce\xc4\n', 'latin1'), { encoding: 'gbk' }, [{ n: '中文' }]],
  ['a BOM over the named encoding', '\ufeffn\né\n', { encoding: 'latin1' }, [{ n: 'é' }]],
])('reads %s', async (_, content, options, rows) => {
  for (const chunk of [1, Infinity]) expect(await rowsOf(content, { ...options, chunk })).toEqual(rows);
});

test.each([
  ['invalid UTF-8', Buffer.from('n\n\xe9\n', 'latin1'), {}, 'BAD_ENCODING', '--encoding'],
  ['UTF-16 without a BOM', Buffer.from('id,n\n1,a\n', 'utf16le'), {}, 'BAD_ENCODING', 'utf-16le'],
  ['UTF-16 that is cut short', utf16('id\n1\n').subarray(0, -1), {}, 'BAD_ENCODING', 'cut short'],
  ['an unknown encoding', 'id\n', { encoding: 'klingon' }, 'BAD_OPTION', '"klingon"'],
  ['JSON', '{"id":1,"n":2}\n', {}, 'BAD_FILE', '--format json'],
  ['another compression', Buffer.from('28b52ffd00', 'hex'), {}, 'BAD_FILE', 'Zstandard'],
  ['only empty rows', '\n,,\n', {}, 'BAD_HEADER', 'empty'],
  ['a header with a bad quote', '"a"b,c,d\nx,y,z\nx,y,z\n', {}, 'BAD_QUOTE', 'line 1'],
  ['a key that is only a value', 'id,n\n1,a\n2,b\n', { key: 'a' }, 'UNKNOWN_COLUMN', '"a"'],
  ['a comma in a file of one column', 'name\nAda\nWu, Cy\n', {}, 'RAGGED_ROW', 'line 3'],
  ['a short row below a title', 'sep=;\nStock\n\nid;n\n1\n', { key: 'id' }, 'RAGGED_ROW', 'line 5'],
  ['late data under an unnamed last column', `id,\n${'1,\n'.repeat(10_001)}2,x\n`, {}, 'RAGGED_ROW', 'line 10003'],
])('refuses %s', async (_, content, options, code, words) => {
  await expect(rowsOf(content, options)).rejects.toMatchObject(failure(code, words));
});

test.each([
  ['csv', 'id;n\n1;a\n', { id: '1', n: 'a' }],
  ['csv', 'n\n1\n', { n: '1' }],
  ['ndjson', '{"id":1}\n', { id: 1 }],
])('gives the first row of a live %s stream without waiting for more: %j', async (format, text, row) => {
  const live = new PassThrough();
  const rows = readRows(live, { format });
  live.write(text);
  expect(await once(rows, 'data')).toEqual([row]);
  rows.destroy();
});

test('names the line of a duplicate key below a title', async () => {
  const input = readRows(new PassThrough().end('Stock\n\nid\n1\n1\n'));
  await expect(sort({ key: 'id', duplicates: 'error', input }).toArray()).rejects.toMatchObject({ line: 5 });
});
