import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import yauzl from 'yauzl';
import { diff, readRows, writeRows } from '../../index.ts';
import { folder } from '../support/files.js';
import { AFTER, BEFORE } from './support.js';

async function written() {
  const path = folder()('report.xlsx');
  await pipeline(diff({ key: 'id', format: 'csv', before: [BEFORE], after: [AFTER] }), writeRows(path));
  return path;
}

/** The cells below the header that have a fill, by its colour. */
async function fills(path) {
  const zip = await promisify(yauzl.open)(path, { autoClose: false });
  const entries = new Map();
  await new Promise((resolve) => zip.on('entry', (entry) => entries.set(entry.fileName, entry)).on('end', resolve));
  const part = async (name) => text(await promisify(zip.openReadStream).call(zip, entries.get(name)));
  const [styles, sheet] = [await part('xl/styles.xml'), await part('xl/worksheets/sheet1.xml')];
  zip.close();
  const colours = styles.match(/<fill>.*?<\/fill>/g).map((fill) => /rgb="(\w+)"/.exec(fill)?.[1]);
  const fillIds = [...styles.split('<cellXfs')[1].matchAll(/fillId="(\d+)"/g)].map(([, id]) => id);
  const cells = {};
  for (const [, cell, style] of sheet.matchAll(/<c r="([A-Z][2-9])" s="(\d+)"/g)) {
    const colour = colours[fillIds[style]];
    if (colour) cells[colour] = `${cells[colour] ?? ''} ${cell}`.trim();
  }
  return cells;
}

test('colours changed cells, and whole added and removed rows', async () => {
  expect(await fills(await written())).toEqual({
    FFFFEB9C: 'A2 D2 E2 A3 C3 E3',
    FFFFC7CE: 'A4 B4 C4 D4 E4',
    FFC6EFCE: 'A5 B5 C5 D5 E5',
  });
});

test('lists each changed cell with its old value on a second sheet', async () => {
  expect(await readRows(await written(), { sheet: 'Changed cells' }).toArray()).toEqual([
    { id: '1', column: 'price', before: '10.50', after: '12.25' },
    { id: '1', column: 'note', before: 'old', after: null },
    { id: '2', column: 'name', before: 'Desk', after: 'desk' },
    { id: '2', column: 'note', before: null, after: 'new' },
  ]);
});
