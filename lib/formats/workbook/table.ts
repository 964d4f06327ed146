import { badFile, quote, RowdiffError } from '../../errors.js';
import { compileBuilder } from '../../values/compile.js';
import { toText } from '../../values/json.js';
import { type Kind, kindOf } from '../../values/kind.js';
import type { ValueType } from '../../values/reading.js';
import type { ReadOptions } from '../format.js';
import {
  columnNames,
  findHeader,
  holdsKey,
  isKeyColumn,
  MAX_TITLE_ROWS,
  noHeader,
  numberedColumns,
  type TopRow,
} from '../header.js';
import type { ObjectInput, OpenContext } from '../input.js';
import { HeldRows } from './held-rows.js';

export interface SheetRow {
  /** Its number in the sheet. */
  line: number;
  /** By column from 0, with holes for empty cells. */
  values: unknown[];
}

export interface Sheet {
  name: string;
  isHidden: boolean;
  /** The rows that are not empty, in batches. Each call starts at the top. */
  rows(): AsyncIterable<SheetRow[]>;
}

interface Table {
  sheet: Sheet;
  /** Empty where there is no header. */
  cells: readonly string[];
  /** The rows of data come after this one. */
  line: number;
  hasTitle?: boolean;
}

/** The table of the chosen sheet. All of it is checked before its first row is given. */
export async function readTable(
  sheets: Sheet[],
  options: ReadOptions,
  { keyNames, scope }: OpenContext,
): Promise<ObjectInput> {
  const table = await findTable(sheets, options, keyNames);
  const held = new HeldRows(options.tempDir, scope);
  const { used, mixed } = await survey(table, keyNames, held);
  const cells = Array.from({ length: Math.max(used.length, table.cells.length) }, (_, at) => table.cells[at] ?? '');
  const names = options.header === false ? numberedColumns(cells.length) : columnNames(cells, keyNames, table.line);
  const positions = [...cells.keys()].filter((at) => options.header === false || used[at] || cells[at].trim());
  const columns = positions.map((at) => names[at]);
  return {
    layout: { kind: 'objects', columns },
    typed: true,
    stored: true,
    unit: 'row',
    columns,
    hasTitle: table.hasTitle,
    // A spreadsheet makes a number of the id 7, and leaves "A7" as text.
    types: new Map(mixed.map((at): [string, ValueType] => [names[at], 'text'])),
    read: heldReader(held, columns, positions),
  };
}

/** In the named sheet; or else in the first visible one that holds the key, or failing that, anything. */
async function findTable(sheets: Sheet[], { sheet: wanted, header }: ReadOptions, keyNames: readonly string[]) {
  const choices = wanted === undefined ? sheets.filter(({ isHidden }) => !isHidden) : [sheetNamed(sheets, wanted)];
  let fallback: Table | undefined;
  for (const sheet of choices) {
    const top = await topRows(sheet);
    const found = await findHeader(async (index) => top[index], keyNames);
    if (!found) continue;
    if (header === false) return { sheet, cells: [], line: 0 };
    const table = { sheet, ...found, hasTitle: found !== top[0] };
    if (holdsKey(found.cells, keyNames)) return table;
    fallback ??= table;
  }
  if (fallback) return fallback;
  throw noHeader(choices.length === 1 ? `the sheet ${quote(choices[0].name)}` : 'the workbook');
}

function sheetNamed(sheets: Sheet[], wanted: string | number): Sheet {
  const text = String(wanted);
  const byName = sheets.find(({ name }) => name.toLowerCase() === text.toLowerCase());
  const sheet = (typeof wanted === 'string' && byName) || (/^\d+$/.test(text) && sheets[Number(text) - 1]);
  if (sheet) return sheet;
  const names = sheets.map(({ name }) => quote(name)).join(', ');
  throw new RowdiffError(
    'UNKNOWN_SHEET',
    `there is no sheet ${quote(text)}. Set "sheet" (--sheet) to one of: ${names}.`,
  );
}

/** As a text file would have them, from the first column in use to the last. */
async function topRows(sheet: Sheet): Promise<TopRow[]> {
  let rows: SheetRow[] = [];
  for await (const batch of sheet.rows()) {
    rows = rows.concat(batch).slice(0, MAX_TITLE_ROWS + 1);
    if (rows.length > MAX_TITLE_ROWS) break;
  }
  const length = Math.max(0, ...rows.map(({ values }) => values.length));
  return rows.map(({ line, values }, index) => ({
    line,
    cells: Array.from({ length }, (_, at) => toText(values[at] ?? '')),
    afterGap: index > 0 && line > rows[index - 1].line + 1,
  }));
}

/** Finds which columns hold data, and which of the key's hold several kinds of value. */
async function survey(table: Table, keyNames: readonly string[], held: HeldRows) {
  const keyPositions = keyNames.map((key) =>
    table.line === 0 ? Number(key) - 1 : table.cells.findIndex((name) => isKeyColumn(name, key)),
  );
  const keys = keyPositions.map((at) => ({ at, kinds: new Set<Kind>() }));
  const used: boolean[] = [];
  for await (const batch of table.sheet.rows()) {
    for (const row of batch) {
      const { line, values } = row;
      if (line <= table.line) continue;
      for (let at = 0; at < values.length; at++) if (values[at] !== undefined) used[at] = true;
      for (const { at, kinds } of keys) if (values[at] !== undefined) kinds.add(kindOf(values[at]));
      held.add(row);
    }
  }
  return { used, mixed: keys.filter(({ kinds }) => kinds.size > 1).map(({ at }) => at) };
}

/** Made apart from `readTable`, so that it does not keep the workbook's strings alive. */
function heldReader(held: HeldRows, columns: readonly string[], positions: readonly number[]): ObjectInput['read'] {
  const build = compileBuilder(columns);
  const batches = held.take();
  return async () => {
    const batch = batches.next().value;
    const rows = batch?.map(({ values }) => build(positions.map((at) => values[at] ?? null)));
    return batch && rows && { rows, lines: batch.map(({ line }) => line) };
  };
}

export function encrypted(): RowdiffError {
  return badFile('this workbook is encrypted. Open it with its password, and save it without one.');
}
