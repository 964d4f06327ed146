import { badFile, RowdiffError } from '../../errors.js';
import type { BlockReader } from '../blocks.js';
import { columnNames, findHeader, holdsKey, noHeader, numberedColumns } from '../header.js';
import { findInvalidLine, invalidUtf8, NAME_THE_ENCODING } from '../utf8.js';
import type { DelimitedLayout } from './cells.js';
import { type SplitRow, settleDialect, splitRow } from './dialect.js';
import { type Position, Preview, type PreviewRow } from './preview.js';

export interface HeaderSearch {
  /** Those that the file may have, the likeliest first. */
  delimiters: readonly number[];
  hasHeader: boolean;
  keyNames: readonly string[];
}

/** How much is looked through for a header, and for data under its unnamed last cells. */
const LOOK_AHEAD_BYTES = 2 ** 20;
const LOOK_AHEAD_ROWS = 10_000;
/** Excel's way to name the delimiter. */
const SEPARATOR_LINE = /^"?sep=([^"\r\n\x80-\xff])"?[,;\t]*\r?[\r\n]$/i;
const JSON_START = /^\s*(?:\[\s*)?\{\s*"[^"]*"\s*:|^\s*[[{]\s*$/;

/** Finds the dialect and the header at the start of `blocks`, and leaves them at the first row of data. */
export async function readHeader(
  blocks: BlockReader,
  search: HeaderSearch,
): Promise<{ layout: DelimitedLayout; firstLine: number }> {
  await blocks.skipByteOrderMark();
  const preview = new Preview(blocks);
  const rowAt = await topRows(blocks, preview, search);
  const found = search.hasHeader ? await findHeader(rowAt, search.keyNames) : await rowAt(0);
  if (!found) throw noHeader('the input');
  const isKeyed = search.keyNames.length > 0 && holdsKey(found.cells, search.keyNames);
  const fault = found.fault ?? (isKeyed ? undefined : (await rowAt(0))?.fault);
  if (fault) throw fault;
  const first = await settleDialect(preview, found);
  const cells = first.cells.slice(0, search.hasHeader ? await usedWidth(preview, first) : undefined);
  const columns = search.hasHeader ? columnNames(cells, search.keyNames, first.line) : numberedColumns(cells.length);
  const data = search.hasHeader ? first.next : first;
  const invalid = findInvalidLine(blocks.page.bytes.subarray(0, data.start), first.dialect.newline);
  if (invalid) throw invalidUtf8(invalid.line + 1);
  blocks.skip(data.start);
  const spare = first.cells.length - columns.length;
  return { layout: { kind: 'delimited', ...first.dialect, columns, spare }, firstLine: data.line };
}

/** Returns a way to the rows that are not empty, by index, each split on its own. */
async function topRows(
  blocks: BlockReader,
  preview: Preview,
  { delimiters, hasHeader, keyNames }: HeaderSearch,
): Promise<(index: number) => Promise<SplitRow | undefined>> {
  const newline = await preview.newline(delimiters);
  const start = blocks.page.used();
  const firstLine = start.toString('latin1', 0, Math.min(start.indexOf(newline) + 1 || start.length, 1024));
  checkIsText(firstLine, hasHeader);
  const named = SEPARATOR_LINE.exec(firstLine)?.[1].charCodeAt(0);
  const choices = {
    newline,
    delimiters: named === undefined || delimiters.length === 1 ? delimiters : [named],
    keyNames: hasHeader ? keyNames : [],
  };
  const rows: SplitRow[] = [];
  let next: Position = named === undefined ? { start: 0, line: 1 } : { start: firstLine.length, line: 2 };
  return async (index) => {
    while (rows.length <= index) {
      if (rows.length > 0 && next.start - rows[0].start > LOOK_AHEAD_BYTES) return undefined;
      const position = await preview.skipEmpty(next, newline, choices.delimiters);
      if (!position) return undefined;
      const row = await splitRow(preview, position, choices);
      rows.push({ ...row, afterGap: position.line > next.line });
      next = row.next;
    }
    return rows[index];
  };
}

function checkIsText(firstLine: string, hasHeader: boolean): void {
  if (hasHeader && JSON_START.test(firstLine)) {
    throw badFile('this is JSON, not delimited text. Name its "format", as in --format json.');
  }
  if (/^.?\0.\0.\0/.test(firstLine)) {
    throw new RowdiffError('BAD_ENCODING', `this is not UTF-8: every other byte is zero. ${NAME_THE_ENCODING}`);
  }
}

/** How many of the header's cells are columns: all up to the last that has a name, or data in the rows below. */
async function usedWidth(preview: Preview, header: PreviewRow): Promise<number> {
  let width = 1;
  let row: PreviewRow | undefined = header;
  for (let count = 0; row && count <= LOOK_AHEAD_ROWS && row.start - header.start < LOOK_AHEAD_BYTES; count++) {
    width = Math.max(width, row.cells.findLastIndex(Boolean) + 1);
    if (width >= header.cells.length) return header.cells.length;
    row = await preview.below(row);
  }
  return width;
}
