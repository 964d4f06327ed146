import { RowdiffError } from '../../errors.js';
import { SpillQueue } from '../../spill/queue.js';
import { toText } from '../../values/json.js';
import { isInstant, Timestamp } from '../../values/timestamp.js';
import { isBlank, MAX_SHEET_COLUMNS, serialOf } from './cells.js';
import { type CellFormat, type Highlight, styleIndex } from './styles.js';

export const MAX_SHEET_ROWS = 1_048_576;
const MAX_CELL_LENGTH = 32_767;
/** Excel keeps 15 digits of a number. */
const LONG_NUMBER = 1e15;
const HELD_IN_MEMORY = 4 * 2 ** 20;
const WIDEST = 60;
const WIDTHS: Partial<Record<CellFormat, number>> = { day: 10, instant: 19 };
/** It needs no escapes, and has no space at either end. */
const PLAIN_TEXT = /^(?! )[ !#-%'-;=?-^`-~]*(?<! )$/;

/** One sheet of a workbook that is being written. Its rows wait on disk, so its header can grow until the end. */
export class SheetWriter {
  readonly name: string;
  readonly #hasHeader: boolean;
  readonly #positions = new Map<string, number>();
  readonly #widths: number[] = [];
  readonly #held: SpillQueue;
  #line: number;

  /** Excel takes a `name` of up to 31 characters, without any of \ / ? * [ ] and the colon. */
  constructor(name: string, { header = true, tempDir }: { header?: boolean; tempDir?: string } = {}) {
    this.name = name;
    this.#hasHeader = header;
    this.#line = Number(header);
    this.#held = new SpillQueue(HELD_IN_MEMORY, tempDir);
  }

  /** The position of a column, which is added if it is new. */
  place(column: string): number {
    const position = this.#positions.get(column) ?? this.#positions.size;
    if (position >= MAX_SHEET_COLUMNS) throw overLimit(`${MAX_SHEET_COLUMNS} columns`);
    this.#positions.set(column, position);
    return position;
  }

  /** Adds a row. Both lists go by position, and may have holes. */
  add(values: readonly unknown[], highlights: readonly (Highlight | undefined)[] = []): void {
    if (this.#line >= MAX_SHEET_ROWS) throw overLimit(`${MAX_SHEET_ROWS} rows`);
    this.#held.append(this.#rowXml(++this.#line, values, highlights));
  }

  /** The content of the worksheet element, in pieces that the caller may keep. It can be taken once. */
  *xml(): Generator<Buffer | string> {
    const names = [...this.#positions.keys()];
    const headings = names.map((): Highlight => 'heading');
    const header = this.#hasHeader && names.length > 0 ? this.#rowXml(1, names, headings) : '';
    const pane = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
    const widths = names.map(
      (_, at) =>
        `<col min="${at + 1}" max="${at + 1}" width="${Math.min(this.#widths[at] ?? 8, WIDEST) + 2}" customWidth="1"/>`,
    );
    if (names.length > 0) yield `<dimension ref="A1:${columnLetters(names.length - 1)}${Math.max(this.#line, 1)}"/>`;
    if (header) yield `<sheetViews><sheetView workbookViewId="0">${pane}</sheetView></sheetViews>`;
    if (names.length > 0) yield `<cols>${widths.join('')}</cols>`;
    yield `<sheetData>${header}`;
    while (!this.#held.isEmpty) yield Buffer.from(this.#held.shift().used());
    yield '</sheetData>';
  }

  close(): void {
    this.#held.close();
  }

  #rowXml(line: number, values: readonly unknown[], highlights: readonly (Highlight | undefined)[]): string {
    // A reader would skip a row that looks empty, unless one of its cells is marked.
    const looksEmpty = values.every(isBlank);
    const number = String(line);
    let xml = `<row r="${number}">`;
    for (let at = 0; at < Math.max(values.length, highlights.length, 1); at++) {
      const value = values[at] ?? null;
      const isMarked = looksEmpty && at === 0;
      if (value === null && !highlights[at] && !isMarked) continue;
      const { format, rest, width } = cellOf(value);
      xml += `<c r="${columnLetters(at)}${number}" s="${styleIndex(isMarked ? 'exact' : format, highlights[at])}"${rest}`;
      this.#widths[at] = Math.max(this.#widths[at] ?? 8, width);
    }
    return `${xml}</row>`;
  }
}

interface Cell {
  format: CellFormat;
  /** The element, from its last attributes on. */
  rest: string;
  width: number;
}

/** Text is always a string, never a formula. A value that no cell can hold is spelled out, and marked as exact. */
function cellOf(value: unknown): Cell {
  if (typeof value === 'string') return textCell(value === '' ? 'exact' : 'text', value);
  if (value === null) return { format: 'general', rest: '/>', width: 0 };
  if (typeof value === 'boolean') return { format: 'general', rest: ` t="b"><v>${Number(value)}</v></c>`, width: 5 };
  if ((typeof value === 'number' || typeof value === 'bigint') && Math.abs(Number(value)) < LONG_NUMBER) {
    // The general format would show an id of 12 digits with an exponent.
    return numberCell(Number.isInteger(Number(value)) ? 'integer' : 'general', String(value));
  }
  const serial = isInstant(value) ? serialOf(value) : undefined;
  if (serial === undefined) return textCell('exact', toText(value));
  return numberCell(value instanceof Timestamp && value.isDay ? 'day' : 'instant', String(serial));
}

function numberCell(format: CellFormat, digits: string): Cell {
  return { format, rest: `><v>${digits}</v></c>`, width: WIDTHS[format] ?? digits.length };
}

function textCell(format: CellFormat, text: string): Cell {
  if (text.length > MAX_CELL_LENGTH) throw overLimit(`${MAX_CELL_LENGTH} characters in a cell`);
  const rest = PLAIN_TEXT.test(text)
    ? ` t="inlineStr"><is><t>${text}</t></is></c>`
    : ` t="inlineStr"><is><t xml:space="preserve">${escapeXml(text)}</t></is></c>`;
  return { format, rest, width: text.length };
}

/** What XML cannot hold takes the workbook's own escape, and so does text that looks like one. */
export function escapeXml(text: string): string {
  return text
    .replace(
      /(?![\t\n\x7f-\x9f])[\p{Cc}\p{Cs}\ufffe\uffff]|_(?=x[\da-fA-F]{4})/gu,
      (found) => `_x${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
    )
    .replace(/[&<>"]/g, (found) => `&#${found.charCodeAt(0)};`);
}

function columnLetters(position: number): string {
  return (
    (position < 26 ? '' : columnLetters(Math.floor(position / 26) - 1)) + String.fromCharCode(0x41 + (position % 26))
  );
}

function overLimit(most: string): RowdiffError {
  return new RowdiffError('OVER_LIMIT', `a sheet holds at most ${most}, and the output has more. Write CSV or NDJSON.`);
}
