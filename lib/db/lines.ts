// Rows wait for a database as lines in the text format of PostgreSQL's COPY, which takes them as they are.
import type { Cell } from './column.js';
import { linesOf } from './spool.js';

const NULL = '\\N';
const SPECIAL = /[\\\t\n\r]/;
const ESCAPES: Record<string, string> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' };
const ESCAPED: Record<string, string> = { '\\': '\\', t: '\t', n: '\n', r: '\r' };

export function encodeLine(cells: readonly Cell[]): string {
  return cells.map(encodeCell).join('\t');
}

function encodeCell(cell: Cell): string {
  if (cell === null) return NULL;
  return SPECIAL.test(cell) ? cell.replace(/[\\\t\n\r]/g, (special) => ESCAPES[special]) : cell;
}

/** The cells of all the lines of a piece, one row after another. */
export function decodeCells(piece: string): Cell[] {
  const cells: Cell[] = linesOf(piece.replaceAll('\t', '\n'));
  for (let index = 0; index < cells.length; index++) {
    const cell = cells[index] as string;
    if (cell.includes('\\'))
      cells[index] = cell === NULL ? null : cell.replace(/\\(.)/g, (_, letter) => ESCAPED[letter]);
  }
  return cells;
}

/**
 * Cuts pieces into the cells of INSERT statements, with at most `most` cells unless one row has more. A statement's
 * rows are a power of two, so that few have to be prepared.
 */
export function* insertBatches(pieces: Iterable<string>, width: number, most: number): Generator<Cell[]> {
  for (const piece of pieces) {
    const cells = decodeCells(piece);
    for (let at = 0; at < cells.length; ) {
      const rows = Math.max(Math.floor(Math.min(cells.length - at, most) / width), 1);
      const end = at + width * 2 ** (31 - Math.clz32(rows));
      yield cells.slice(at, end);
      at = end;
    }
  }
}
