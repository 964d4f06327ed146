// Rows wait for a database as lines in the text format of PostgreSQL's COPY, which takes them as they are.
import { BACKSLASH, LF, TAB } from '../batch/ascii.js';
import type { Cell } from './column.js';

const NULL = '\\N';
const SPECIAL = /[\\\t\n\r]/;
const ESCAPES: Record<string, string> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' };
const ESCAPED: Record<string, string> = { '\\': '\\', t: '\t', n: '\n', r: '\r' };

/** With its line feed. */
export function encodeLine(cells: readonly Cell[]): string {
  let line = encodeCell(cells[0]);
  for (let index = 1; index < cells.length; index++) line += `\t${encodeCell(cells[index])}`;
  return `${line}\n`;
}

function encodeCell(cell: Cell): string {
  if (cell === null) return NULL;
  return SPECIAL.test(cell) ? cell.replace(/[\\\t\n\r]/g, (special) => ESCAPES[special]) : cell;
}

/** The cells of all the lines of a piece, one row after another. */
export function decodeCells(piece: string): Cell[] {
  const cells: Cell[] = [];
  let isPlain = true;
  for (let start = 0, at = 0; at < piece.length; at++) {
    const code = piece.charCodeAt(at);
    if (code === BACKSLASH) isPlain = false;
    if (code !== TAB && code !== LF) continue;
    const cell = piece.slice(start, at);
    cells.push(isPlain ? cell : decodeCell(cell));
    start = at + 1;
    isPlain = true;
  }
  return cells;
}

function decodeCell(cell: string): Cell {
  return cell === NULL ? null : cell.replace(/\\(.)/g, (_, letter) => ESCAPED[letter]);
}
