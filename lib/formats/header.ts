import { quote, RowdiffError } from '../errors.js';
import { repeatedName } from '../values/names.js';

/** A row near the top of a table, which is not empty. */
export interface TopRow {
  cells: readonly string[];
  line: number;
  /** Whether an empty row comes right before it. */
  afterGap: boolean;
}

/** How far down a header that holds the key is looked for. Empty rows do not count. */
export const MAX_TITLE_ROWS = 100;
/** The same for a header that only its shape gives away. */
const MAX_UNKEYED_TITLE_ROWS = 10;

const UNNAMED = 'unnamed#';
const NUMBER = /^\s*-?\d+(?:[.,]\d+)?\s*$/;

/**
 * Finds the header among the rows at the top of a table: the first that holds the key's names, or else the first
 * row, unless that has the shape of a title. `rowAt` counts from 0, and is asked for no more rows than it takes.
 */
export async function findHeader<Row extends TopRow>(
  rowAt: (index: number) => Promise<Row | undefined>,
  keyNames: readonly string[],
): Promise<Row | undefined> {
  let above: Row | undefined;
  for (let index = 0; keyNames.length > 0 && index <= MAX_TITLE_ROWS; index++) {
    const row = await rowAt(index);
    if (!row) break;
    // A key that is misnamed may equal a value. Taking that row for the header would drop those above it.
    const isData = above && !row.afterGap && hasNumber(row) && filled(above) >= filled(row);
    if (!isData && holdsKey(row.cells, keyNames)) return row;
    above = row;
  }
  return (await belowTitle(rowAt)) ?? rowAt(0);
}

/** A row of names that is wider than all above it, and set off from them by an empty row or by its width. */
async function belowTitle<Row extends TopRow>(rowAt: (index: number) => Promise<Row | undefined>) {
  let widest = 0;
  for (let index = 0; index <= MAX_UNKEYED_TITLE_ROWS; index++) {
    const row = await rowAt(index);
    if (!row || NUMBER.test(row.cells[0])) return undefined;
    const width = filled(row);
    if (index === 0 && width > 1 && width >= row.cells.length - 1) return undefined;
    const isSetOff = row.afterGap || (widest === 1 && width > 2);
    if (index > 0 && width > widest && isSetOff && !hasNumber(row)) {
      const below = await rowAt(index + 1);
      return below && below.cells.length >= width ? row : undefined;
    }
    widest = Math.max(widest, width);
  }
  return undefined;
}

function filled({ cells }: TopRow): number {
  return cells.filter((cell) => cell.trim()).length;
}

function hasNumber({ cells }: TopRow): boolean {
  return cells.some((cell) => NUMBER.test(cell));
}

function fold(name: string): string {
  return name.trim().toLowerCase();
}

/** Whether a column's name is that of a part of the key, or the first step of its path. */
export function isKeyColumn(name: string, keyName: string): boolean {
  return fold(name) === fold(keyName) || (fold(name) !== '' && fold(name) === fold(keyName.split('.')[0]));
}

export function holdsKey(cells: readonly string[], keyNames: readonly string[]): boolean {
  const named = keyNames.filter((keyName) => !keyName.startsWith(UNNAMED));
  return named.every((keyName) => cells.some((cell) => isKeyColumn(cell, keyName)));
}

/** What a column without a name is called. `position` counts from 0. */
export function unnamedColumn(position: number): string {
  return `${UNNAMED}${position + 1}`;
}

/** The names of the columns under a header. Spaces around a name go, unless they tell it from another or from the key. */
export function columnNames(cells: readonly string[], keyNames: readonly string[], line: number): string[] {
  const uses = new Map<string, number>();
  for (const cell of cells) uses.set(cell.trim(), (uses.get(cell.trim()) ?? 0) + 1);
  const names = cells.map((cell, position) => {
    const trimmed = cell.trim();
    if (trimmed === '') return unnamedColumn(position);
    return uses.get(trimmed) === 1 && !keyNames.includes(cell) ? trimmed : cell;
  });
  const twice = repeatedName(names);
  if (twice === undefined) return names;
  const cure = 'Rename one of them, or read the file with "header: false" (--no-header).';
  throw new RowdiffError('BAD_HEADER', `the header has two columns named ${quote(twice)}. ${cure}`, { line });
}

export function numberedColumns(count: number): string[] {
  return Array.from({ length: count }, (_, position) => String(position + 1));
}

export function noHeader(what: string): RowdiffError {
  const cure = 'Export it again; a table with no rows still has its header.';
  return new RowdiffError('BAD_HEADER', `${what} is empty, where a header was expected. ${cure}`);
}
