import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readRows } from '../../index.ts';
import { folder } from '../support/files.js';
import { failure, rowsOf, save, workbook } from './support.js';

const PACKED = gzipSync('id\n1\n');

test.each([
  ['in several members', Buffer.concat([gzipSync('id\n'), gzipSync('1\n')])],
  ['of UTF-16', gzipSync(Buffer.from('\ufeffid\n1\n', 'utf16le'))],
  ['of a workbook', gzipSync(workbook({ S: [['id'], ['1']] }))],
])('reads gzip %s, whatever it is called', async (_, content) => {
  expect(await rowsOf(content, { chunk: 5 })).toEqual([{ id: '1' }]);
});

test('refuses gzip that is cut short anywhere', async () => {
  for (let length = 2; length < PACKED.length; length++) {
    await expect(rowsOf(PACKED.subarray(0, length))).rejects.toMatchObject(
      failure('BAD_FILE', 'gzip file is damaged or cut short'),
    );
  }
});

test('refuses an empty .gz file, though empty NDJSON is no rows', async () => {
  const path = folder({ 'a.ndjson.gz': '' })('a.ndjson.gz');
  await expect(readRows(path).toArray()).rejects.toMatchObject(failure('BAD_FILE', 'empty'));
});

test('refuses gzip that inflates without end', async () => {
  const member = gzipSync(Buffer.alloc(2 ** 23, 'a'));
  async function* endless() {
    for (;;) yield member;
  }
  await expect(readRows(endless()).toArray()).rejects.toMatchObject(failure('OVER_LIMIT', 'inflates'));
});

test('compresses a file whose name ends in .gz', async () => {
  const path = folder()('a.ndjson.gz');
  const rows = Array.from({ length: 30 }, () => ({ text: randomBytes(100_000).toString('base64') }));
  await save(rows, path);
  expect(String(gunzipSync(readFileSync(path))) === rows.map(({ text }) => `{"text":"${text}"}\n`).join('')).toBe(true);
});

test('leaves no .gz file when its rows fail', async () => {
  const at = folder();
  await expect(save([{ id: 1 }, 'no row'], at('a.csv.gz'))).rejects.toMatchObject({ code: 'BAD_ROW' });
  expect(readdirSync(at())).toEqual([]);
});
