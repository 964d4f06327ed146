import { createRequire } from 'node:module';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { expect } from 'vitest';
import yazl from 'yazl';
import { diff, readRows, sort, writeRows } from '../../index.ts';
import { chunked } from '../support/rows.js';

export const sheetJs = createRequire(import.meta.url)('@e965/xlsx');

/** The rows of `content`. With a `key` they pass through `sort`, which tells the reader of it. */
export function rowsOf(content, { key, chunk = Infinity, ...options } = {}) {
  const input = readRows(chunked(content, [chunk]), options);
  return (key ? sort({ key, input }) : input).toArray();
}

export async function countsOf(before, after, options) {
  const changes = diff({ before, after, ...options });
  await changes.toArray();
  const { added, removed, changed, identical, onlyBefore, onlyAfter } = changes.stats;
  return { added, removed, changed, identical, oneSided: [...onlyBefore, ...onlyAfter] };
}

export const allIdentical = (identical) => ({ added: 0, removed: 0, changed: 0, identical, oneSided: [] });

export const save = (rows, path, options) => pipeline(Readable.from(rows), writeRows(path, options));

export const failure = (code, words) => ({ code, message: expect.stringContaining(words) });

/** A workbook as SheetJS writes it. `sheets` has the rows of each by name; a cell may be one of SheetJS's. */
export function workbook(sheets, bookType = 'xlsx', properties = {}) {
  const book = { ...sheetJs.utils.book_new(), Workbook: properties };
  for (const [name, rows] of Object.entries(sheets)) {
    sheetJs.utils.book_append_sheet(book, sheetJs.utils.aoa_to_sheet(structuredClone(rows)), name);
  }
  return sheetJs.write(book, { type: 'buffer', bookType, bookSST: true });
}

export function zipOf(parts, options) {
  const zip = new yazl.ZipFile();
  for (const [path, content] of Object.entries(parts)) zip.addBuffer(Buffer.from(content), path, options);
  zip.end();
  return buffer(zip.outputStream);
}

/** The least that is a workbook, around this XML of its rows. */
export function bareWorkbook(rows, options) {
  const relation = (kind, target) =>
    `<Relationships><Relationship Id="a" Type="x/${kind}" Target="${target}"/></Relationships>`;
  const parts = {
    '_rels/.rels': relation('officeDocument', '/xl/workbook.xml'),
    'xl/workbook.xml': '<workbook><sheets><sheet name="S" r:id="a"/></sheets></workbook>',
    'xl/_rels/workbook.xml.rels': relation('worksheet', 's.xml'),
    'xl/s.xml': `<x:worksheet><x:sheetData>${rows}</x:sheetData></x:worksheet>`,
  };
  return zipOf(parts, options);
}
