import { readdirSync, readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { readSheet } from 'read-excel-file/node';
import { expect, test } from 'vitest';
import { LosslessNumber, readRows, Timestamp } from '../../../index.ts';
import { SheetWriter } from '../../../lib/formats/workbook/sheet-writer.ts';
import { workbookBytes } from '../../../lib/formats/workbook/write.ts';
import { folder } from '../../support/files.js';
import { failure, save, sheetJs } from '../support.js';

test('gives another reader typed cells, and text where a formula might be seen', async () => {
  const path = folder()('a.xlsx');
  const day = Timestamp.parse('2024-03-15');
  await save(
    [
      { a: '=1+1', b: '007', c: 1.5, d: true },
      { a: '<&>', late: day, c: 2n ** 64n },
    ],
    path,
  );
  expect(await readSheet(path)).toEqual([
    ['a', 'b', 'c', 'd', 'late'],
    ['=1+1', '007', 1.5, true, null],
    ['<&>', null, '18446744073709551616', null, new Date('2024-03-15')],
  ]);
  const cell = sheetJs.read(readFileSync(path)).Sheets.Sheet1.A2;
  expect([cell.t, cell.f]).toEqual(['s', undefined]);
});

test('brings back values that no cell can hold', async () => {
  const path = folder()('a.xlsx');
  const rows = [
    ...[null, '', ' ', '\0\r\n_x0041_\ud800', 2n ** 64n, 1e21, Number.NaN, { a: [1] }, Buffer.of(0, 255)],
    new LosslessNumber('0.12345678901234567891'),
    Timestamp.parse('2024-03-15T10:11:12.123456Z'),
    Timestamp.parse('1815-12-10'),
  ].map((v) => ({ v }));
  await save(rows, path);
  expect(await readRows(path).toArray()).toEqual(rows);
});

test('refuses a cell that is too long for Excel, and leaves no file', async () => {
  const at = folder();
  await expect(save([{ v: 'a'.repeat(32_768) }], at('a.xlsx'))).rejects.toMatchObject(failure('OVER_LIMIT', '32767'));
  expect(readdirSync(at())).toEqual([]);
});

test('writes several sheets, with highlights', async () => {
  const sheets = [new SheetWriter('Summary'), new SheetWriter('A & B')];
  for (const name of ['id', 'n']) sheets[1].place(name);
  sheets[1].add([1, 'x'], [undefined, 'changed']);
  const { SheetNames, Sheets } = sheetJs.read(await buffer(workbookBytes(sheets)), { cellStyles: true });
  expect(SheetNames).toEqual(['Summary', 'A & B']);
  expect(['A2', 'B2'].map((cell) => Sheets['A & B'][cell].s.fgColor?.rgb)).toEqual([undefined, 'FFEB9C']);
});
