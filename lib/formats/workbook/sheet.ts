import { parseNumber } from '../../values/number.js';
import { Timestamp } from '../../values/timestamp.js';
import type { Part } from './archive.js';
import { exactValue, isBlank, MAX_SHEET_COLUMNS, type NumberReader } from './cells.js';
import type { SheetRow } from './table.js';
import { parseXml, TextGatherer, unescapeXml } from './xml.js';

export interface CellStyle {
  readNumber: NumberReader;
  isExact: boolean;
}

/** What the sheets of a workbook refer to by index. */
export interface Shared {
  strings: string[];
  styles: CellStyle[];
}

/** The rows of a worksheet that are not empty. */
export async function* sheetRows(part: Part, { strings, styles }: Shared): AsyncGenerator<SheetRow[]> {
  const gatherer = new TextGatherer();
  let batch: SheetRow[] = [];
  let row: SheetRow = { line: 0, values: [] };
  let isFilled = false;
  let cell: Record<string, string> = {};
  let column = -1;
  let formula = '';
  let isInFormula = false;

  function open(tag: string, attributes: () => Record<string, string>): void {
    isInFormula = tag === 'f';
    if (tag === 'c') {
      formula = '';
      cell = attributes();
      column = cell.r ? columnOf(cell.r) : column + 1;
      if (column < 0 || column >= MAX_SHEET_COLUMNS) throw new Error(`row ${row.line} has a cell outside the sheet`);
      gatherer.take();
    } else if (tag === 'row') {
      row = { line: Number(attributes().r) || row.line + 1, values: [] };
      isFilled = false;
      column = -1;
    } else gatherer.open(tag);
  }

  function close(tag: string): void {
    isInFormula = false;
    if (tag === 'c') {
      const style: CellStyle | undefined = styles[Number(cell.s ?? 0)];
      // A program that writes a formula may leave its result for Excel to fill in.
      const uncalculated = formula && cell.t !== 'str' ? `=${unescapeXml(formula)}` : undefined;
      const value = cellValue(gatherer.take(), cell.t, style, strings) ?? uncalculated;
      if (value !== undefined) row.values[column] = value;
      isFilled ||= !isBlank(value) || style?.isExact === true;
    } else if (tag === 'row') {
      if (isFilled) batch.push(row);
    } else gatherer.close(tag);
  }

  function text(raw: string): void {
    if (isInFormula) formula = raw;
    else gatherer.text(raw);
  }

  for await (const _ of parseXml(part, { open, close, text })) {
    yield batch;
    batch = [];
  }
}

/** From 0, for a reference such as AB12. */
function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 0x41; at++) column = column * 26 + (reference.charCodeAt(at) & 0x1f);
  return column - 1;
}

/** Undefined for an empty cell. An error, such as #N/A, is its text. */
function cellValue(raw: string, type = 'n', style: CellStyle | undefined, strings: string[]): unknown {
  if (raw === '' && type !== 'inlineStr') return undefined;
  if (type === 'n') return numberValue(raw, style);
  if (type === 'b') return raw === '1' || raw === 'true';
  if (type === 'd') return Timestamp.parse(raw) ?? raw;
  const text = type === 's' ? strings[Number(raw)] : unescapeXml(raw);
  if (text === undefined) throw new Error('a cell refers to a string that is missing');
  return style?.isExact ? exactValue(text) : text || undefined;
}

function numberValue(raw: string, style: CellStyle | undefined): unknown {
  // A cell holds a double, which Excel spells with 17 digits. But other programs put long ids there in full.
  const number = raw.length > 15 && /^-?\d+$/.test(raw) ? parseNumber(raw) : Number(raw);
  if (typeof number !== 'number') return number;
  if (Number.isNaN(number)) return raw;
  return style ? style.readNumber(number) : number;
}
