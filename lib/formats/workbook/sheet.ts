import { parseNumber } from '../../values/number.js';
import { Timestamp } from '../../values/timestamp.js';
import type { Part } from './archive.js';
import { exactValue, isBlank, MAX_SHEET_COLUMNS } from './cells.js';
import type { CellStyle, Shared } from './shared.js';
import type { SheetRow } from './table.js';
import { parseXml, TextGatherer, unescapeXml, type XmlHandler } from './xml.js';

// Rows and cells as Excel and most libraries spell them. Any other spelling goes to the parser.
const USUAL_ROW = /\s*<row r="(\d+)"(?: [\w:]+="[^"<]*")*>/y;
const USUAL_CELL =
  /<c r="([A-Z]+)\d+"(?: s="(\d+)")?(?: t="(\w+)")?(?:\/>|>(?:<f(?: \w+="[^"<]*")*(?:\/>|>([^<]*)<\/f>))?(?:<v>([^<]*)<\/v>|<is><t(?: xml:space="preserve")?>([^<]*)<\/t><\/is>)?<\/c>)/y;
const ROW_END = '</row>';

/** The rows of a worksheet that are not empty. */
export async function* sheetRows(part: Part, shared: Shared): AsyncGenerator<SheetRow[]> {
  const reader = new SheetReader(shared);
  for await (const _ of parseXml(part, reader)) yield reader.rows.splice(0);
}

class SheetReader implements XmlHandler {
  readonly rows: SheetRow[] = [];
  readonly shortcut = { tag: 'row', pass: (text: string, start: number) => this.#passRows(text, start) };
  readonly #shared: Shared;
  readonly #gatherer = new TextGatherer();
  #row: SheetRow = { line: 0, values: [] };
  #isFilled = false;
  #column = -1;
  #cell: Record<string, string> = {};
  #formula = '';
  #isInFormula = false;

  constructor(shared: Shared) {
    this.#shared = shared;
  }

  open(tag: string, attributes: () => Record<string, string>): void {
    this.#isInFormula = tag === 'f';
    if (tag === 'c') {
      this.#formula = '';
      this.#cell = attributes();
      this.#gatherer.take();
    } else if (tag === 'row') this.#openRow(attributes().r);
    else this.#gatherer.open(tag);
  }

  close(tag: string): void {
    this.#isInFormula = false;
    if (tag === 'c') this.#addCell(this.#cell.r, this.#cell.s, this.#cell.t, this.#gatherer.take(), this.#formula);
    else if (tag === 'row') this.#closeRow();
    else this.#gatherer.close(tag);
  }

  text(raw: string): void {
    if (this.#isInFormula) this.#formula = raw;
    else this.#gatherer.text(raw);
  }

  /** A row that turns out unusual or unfinished is left out, to be read again. */
  #passRows(text: string, start: number): number {
    for (let end = start; ; ) {
      USUAL_ROW.lastIndex = end;
      const opening = USUAL_ROW.exec(text);
      if (!opening) return end;
      this.#openRow(opening[1]);
      let at = USUAL_ROW.lastIndex;
      USUAL_CELL.lastIndex = at;
      for (let cell = USUAL_CELL.exec(text); cell; cell = USUAL_CELL.exec(text)) {
        at = USUAL_CELL.lastIndex;
        this.#addCell(cell[1], cell[2], cell[3], cell[5] ?? cell[6] ?? '', cell[4] ?? '');
      }
      if (!text.startsWith(ROW_END, at)) return end;
      this.#closeRow();
      end = at + ROW_END.length;
    }
  }

  #openRow(line: string | undefined): void {
    this.#row = { line: Number(line) || this.#row.line + 1, values: [] };
    this.#isFilled = false;
    this.#column = -1;
  }

  #closeRow(): void {
    if (this.#isFilled) this.rows.push(this.#row);
  }

  #addCell(
    reference: string | undefined,
    styleIndex: string | undefined,
    type: string | undefined,
    raw: string,
    formula: string,
  ): void {
    const { line, values } = this.#row;
    const column = reference ? columnOf(reference) : this.#column + 1;
    if (column < 0 || column >= MAX_SHEET_COLUMNS) throw new Error(`row ${line} has a cell outside the sheet`);
    const style: CellStyle | undefined = this.#shared.styles[Number(styleIndex ?? 0)];
    // A program that writes a formula may leave its result for Excel to fill in.
    const uncalculated = formula && type !== 'str' ? `=${unescapeXml(formula)}` : undefined;
    const value = cellValue(raw, type, style, this.#shared.strings) ?? uncalculated;
    if (value !== undefined) values[column] = value;
    this.#column = column;
    this.#isFilled ||= !isBlank(value) || style?.isExact === true;
  }
}

/** From 0, for a reference such as AB12. */
function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; at < reference.length && reference.charCodeAt(at) >= 0x41; at++) {
    column = column * 26 + (reference.charCodeAt(at) & 0x1f);
  }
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
