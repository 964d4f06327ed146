import { describe, expect, test } from 'vitest';
import { readRows, Timestamp } from '../../../index.ts';
import { chunked } from '../../support/rows.js';
import { allIdentical, bareWorkbook, countsOf, failure, rowsOf, sheetJs, workbook, zipOf } from '../support.js';

const formatted = (v, z) => ({ t: 'n', v, z });
const inline = (xml) => `<x:c t="inlineStr"><x:is>${xml}</x:is></x:c>`;
const HEADER = `<x:row>${inline('<x:t>v</x:t>')}</x:row>`;

describe.each(['xlsx', 'xls'])('reading .%s', (type) => {
  const read = (sheets, options, properties) => rowsOf(workbook(sheets, type, properties), options);

  test.each([
    ['a day', formatted(45366, 'dd/mm/yyyy'), Timestamp.parse('2024-03-15')],
    ['a Chinese day', formatted(45366, 'yyyy"年"m"月"d"日"'), Timestamp.parse('2024-03-15')],
    ['a day before the false leap day', formatted(5, 'm/d/yy'), Timestamp.parse('1900-01-05')],
    ['an instant, to the second', formatted(45366.42430555555, 'yyyy-mm-dd hh:mm'), new Date('2024-03-15T10:11:00Z')],
    ['a time of day', formatted(0.4375, 'h:mm:ss AM/PM'), '10:30:00'],
    ['a duration', formatted(1.25, '[h]:mm'), '30:00'],
    ['leading zeros of a format', formatted(123, '00000'), '00123'],
    ['an amount with letters in its format', formatted(1.5, '[Red]0.00 "days"'), 1.5],
    ['an amount with a bare unit in its format', formatted(1.5, '0.00 USD'), 1.5],
    ['a time with a fraction', formatted(0.5, 'mm:ss.00'), '12:00:00'],
    ['a long id', '00123456789012345678901', '00123456789012345678901'],
    ['an error', { t: 'e', v: 0x2a }, '#N/A'],
    ['text with its spaces', ' 中文 😀 ', ' 中文 😀 '],
    ['a boolean', false, false],
  ])('keeps %s', async (_, cell, v) => {
    expect(await read({ S: [['v'], [cell]] })).toEqual([{ v }]);
  });

  test('counts days from 1904 where the workbook does', async () => {
    const rows = await read({ S: [['v'], [formatted(43904, 'm/d/yy')]] }, {}, { WBProps: { date1904: true } });
    expect(rows).toEqual([{ v: Timestamp.parse('2024-03-15') }]);
  });

  test.each([undefined, 'id'])('finds a table off the corner and below a title, with the key %s', async (key) => {
    const S = [['Stock'], [], [null, 'ID ', 'n'], [null, 1, 'a'], [' '], [null, 2, null, null, 'note']];
    expect(await read({ S }, { key })).toEqual([
      { ID: 1, n: 'a', 'unnamed#5': null },
      { ID: 2, n: null, 'unnamed#5': 'note' },
    ]);
  });

  const sheets = { Old: [['id'], [0]], Cover: [['About'], ['stock']], Data: [['id'], [1]] };
  const oldHidden = { Sheets: [{ Hidden: 1 }, {}, {}] };

  test.each([
    [{}, { About: 'stock' }],
    [{ key: 'id' }, { id: 1 }],
    [{ sheet: 'old' }, { id: 0 }],
    [{ sheet: '3' }, { id: 1 }],
  ])('chooses the sheet for %j', async (options, row) => {
    expect(await read(sheets, options, oldHidden)).toEqual([row]);
  });

  test('lists the sheets when one is missing', async () => {
    await expect(read(sheets, { sheet: 'New' })).rejects.toMatchObject(
      failure('UNKNOWN_SHEET', '"Old", "Cover", "Data"'),
    );
  });

  test('refuses an empty sheet', async () => {
    await expect(read({ S: [] })).rejects.toMatchObject(failure('BAD_HEADER', 'the sheet "S" is empty'));
  });

  test('numbers the columns without a header', async () => {
    expect(await read({ S: [['a', 2]] }, { header: false })).toEqual([{ 1: 'a', 2: 2 }]);
  });

  test('matches a key that mixes numbers and text', async () => {
    const book = () => readRows(chunked(workbook({ S: [['id'], [7], ['A7'], ['007']] }, type)));
    expect(await countsOf(book(), [{ id: '007' }, { id: '7' }, { id: 'A7' }], { key: 'id' })).toEqual(allIdentical(3));
    expect(await countsOf(book(), readRows(chunked('id\nA7\n007\n7\n')), { key: 'id' })).toEqual(allIdentical(3));
  });

  test('never gives a part of a file that is cut short', async () => {
    const whole = workbook({ S: [['id'], ...Array.from({ length: 2000 }, (_, id) => [id])] }, type);
    for (const share of [0.01, 0.3, 0.6, 0.95]) {
      await expect(rowsOf(whole.subarray(0, whole.length * share))).rejects.toMatchObject(
        failure('BAD_FILE', 'cut short'),
      );
    }
  });
});

test.each([
  ['runs of text, without their phonetic guide', inline('<r><t>a</t></r><r><t>b</t></r><rPh><t>c</t></rPh>'), 'ab'],
  ['escapes', inline('<t>&#128512;&amp;lt;_x000D_\r\n_x005F_x0041_</t>'), '😀&lt;\r\n_x0041_'],
  ['the result of a formula', '<c t="str"><f>A1</f><v>v</v></c>', 'v'],
  ['a formula that was never calculated', '<c><f>1+1</f><v></v></c>', '=1+1'],
  ['a double that is spelled with 17 digits', '<c><v>80.099999999999994</v></c>', 80.1],
  ['every digit of a long integer', '<c><v>12345678901234567891</v></c>', 12345678901234567891n],
])('reads %s', async (_, cell, v) => {
  expect(await rowsOf(await bareWorkbook(`${HEADER}<x:row>${cell}</x:row>`))).toEqual([{ v }]);
});

test('reads rows alike whether or not they are spelled as Excel does', async () => {
  const cells = [
    '<c r="A9"><v>1.5</v></c>',
    '<c r="A9" s="0" t="b"><v>1</v></c>',
    '<c t="b" r="A9"><v>0</v></c>',
    '<c r="A9" t="inlineStr"><is><t xml:space="preserve"> &lt; </t></is></c>',
    '<c r="A9"><f t="shared" si="0"/><v>3</v></c>',
    '<c r="A9"><f>1&lt;2</f></c>',
    '<c r="A9"><v>4</v></c><!-- </row><row r="9"><c r="A9"><v>5</v></c></row> -->',
    '<c r="A9"><v>6</v></c><c r="B9" s="0"/>',
  ];
  const rows = [cells[0], ...cells].map((xml, at) => `<row r="${at + 2}" spans="1:2">${xml}</row>`);
  const found = await rowsOf(await bareWorkbook(HEADER + rows.join('\n')));
  expect(found).toEqual([1.5, 1.5, true, false, ' < ', 3, '=1<2', 4, 6].map((v) => ({ v })));
});

test('passes over a chart sheet of an .xls, whose points are stored as cells', async () => {
  const file = workbook({ Chart: [['id'], [7]], Data: [['id'], [1]] }, 'xls');
  expect(await rowsOf(file)).toEqual([{ id: 7 }]);
  // SheetJS writes no charts. The BOF record that opens a sheet ends in its type: 0x10 for cells, 0x20 for a chart.
  file[file.indexOf('0908100000061000', 'hex') + 6] = 0x20;
  expect(await rowsOf(file)).toEqual([{ id: 1 }]);
});

test('reads a sheet that is too large to hold', async () => {
  const rows = Array.from({ length: 2100 }, (_, n) => `<row><c><v>${n}</v></c><c r="ALL1"><v>1</v></c></row>`);
  const found = await rowsOf(await bareWorkbook(HEADER + rows.join('')));
  expect([found.length, found.at(-1)]).toEqual([2100, { v: 2099, 'unnamed#1000': 1 }]);
});

test.each([
  ['text that is called a workbook', () => 'id\n1\n', 'BAD_FILE', '--format csv'],
  ['another zip archive', () => zipOf({ 'a.csv': 'id\n1\n' }), 'BAD_FILE', 'not an .xlsx workbook'],
  ['a workbook that inflates without end', () => bareWorkbook(' '.repeat(2 ** 25)), 'OVER_LIMIT', 'inflates'],
  ['a cell whose type cannot be read', () => bareWorkbook('<row><c t=s><v>0</v></c></row>'), 'BAD_FILE', 'attribute'],
  [
    'a changed byte',
    async () => {
      const bytes = await bareWorkbook(`${HEADER}<row><c><v>12345</v></c></row>`, { compress: false });
      return bytes.fill('9', bytes.indexOf('12345'), bytes.indexOf('12345') + 1);
    },
    'BAD_FILE',
    'checksum',
  ],
  [
    'an encrypted workbook',
    () => {
      const container = sheetJs.CFB.utils.cfb_new();
      sheetJs.CFB.utils.cfb_add(container, 'EncryptedPackage', Buffer.alloc(64));
      return sheetJs.CFB.write(container, { type: 'buffer' });
    },
    'BAD_FILE',
    'encrypted',
  ],
])('refuses %s', async (_, make, code, words) => {
  await expect(rowsOf(await make(), { format: 'xlsx' })).rejects.toMatchObject(failure(code, words));
});
