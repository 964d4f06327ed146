import { LF, QUOTE, SPACE } from '../../batch/ascii.js';
import { Page } from '../../batch/page.js';
import { quote, RowdiffError } from '../../errors.js';
import { SpillQueue } from '../../spill/queue.js';
import { type Fields, NameCache } from '../../values/fields.js';
import { toText } from '../../values/json.js';
import { Encoder } from '../encoder.js';
import type { WriteOptions } from '../format.js';
import { unnamedColumn } from '../header.js';
import type { Layout } from '../input.js';
import { type Dialect, isBlank } from './cells.js';
import { RowChecker } from './rows.js';

const HELD_IN_MEMORY = 4 * 2 ** 20;

/**
 * Until the columns are known to be complete, rows are held back: a late column has to be in the header, and in
 * every row before it.
 */
export class DelimitedEncoder extends Encoder {
  readonly tabular = true;
  readonly dialect: Dialect = { delimiter: 0, newline: LF, padded: false };
  readonly columns: string[] = [];
  #delimiter!: string;
  #needsQuotes!: RegExp;
  readonly #hasHeader: boolean;
  readonly #positions = new Map<string, number>();
  readonly #held: SpillQueue;
  /** The number of cells in the rows of each held piece. */
  readonly #heldWidths: number[] = [];
  readonly #rowNames = new NameCache();
  #placed: { names: readonly string[]; positions: number[] } = { names: [], positions: [] };
  #complete = false;

  constructor(delimiter: number, { header = true, columns, tempDir }: WriteOptions) {
    super();
    this.#separateBy(delimiter);
    this.#hasHeader = header;
    this.#held = new SpillQueue(HELD_IN_MEMORY, tempDir);
    if (columns) this.declare(columns, true);
  }

  /** Takes on the delimiter of an input, unless it is too late. */
  imitate(layout: Layout): void {
    if (layout.kind === 'delimited' && this.columns.length === 0) this.#separateBy(layout.delimiter);
  }

  #separateBy(delimiter: number): void {
    this.dialect.delimiter = delimiter;
    this.#delimiter = String.fromCharCode(delimiter);
    // White space at either end is quoted too, so that no reader takes it for padding.
    this.#needsQuotes = new RegExp(`["\\r\\n\\x${delimiter.toString(16).padStart(2, '0')}]|^[ \\t\\ufeff]|[ \\t]$`);
  }

  override declare(columns: readonly string[], complete: boolean): void {
    for (const name of columns) this.place(name);
    if (!complete || this.#complete || this.page.length > 0 || !this.#held.isEmpty) return;
    this.#complete = true;
    this.#writeHeader();
  }

  /** The position of a column, which is added if it is new. */
  place(name: string): number {
    const known = this.#positions.get(name);
    if (known !== undefined) return known;
    if (this.#complete) {
      throw new RowdiffError(
        'BAD_ROW',
        `a row has the column ${quote(name)}, but the header is written without it. List it in "columns".`,
      );
    }
    this.#hold();
    this.#positions.set(name, this.columns.length);
    return this.columns.push(name) - 1;
  }

  write(row: Fields): void {
    const names = this.#rowNames.of(row);
    if (names !== this.#placed.names) this.#placed = { names, positions: names.map((name) => this.place(name)) };
    const { positions } = this.#placed;
    const cells = new Array<string>(this.columns.length).fill('');
    for (let index = 0; index < names.length; index++) cells[positions[index]] = this.spell(row[names[index]]);
    this.#writeCells(cells);
  }

  /** A value as a cell, in quotes if it needs them. */
  spell(value: unknown): string {
    if (value === null || value === undefined) return '';
    const text = toText(value);
    return this.#needsQuotes.test(text) ? `"${text.split('"').join('""')}"` : text;
  }

  /** Whether these bytes can be a cell without quotes. */
  isSafe(bytes: Uint8Array, start: number, end: number): boolean {
    for (let at = start; at < end; at++) {
      const byte = bytes[at];
      if (byte === this.dialect.delimiter || byte === QUOTE || byte < SPACE) return false;
    }
    return true;
  }

  /** Ends the row that was put on `page` from `start`. */
  endRow(start: number): void {
    const { page } = this;
    if (isBlank(this.dialect, page.bytes, start, page.length)) {
      // A reader would skip it, unless one of its cells has quotes.
      const [first, ...others] = page.bytes.toString('utf8', start, page.length).split(this.#delimiter);
      page.length = start;
      page.appendString([`"${first}"`, ...others].join(this.#delimiter));
    }
    page.appendByte(LF);
  }

  override drain(): Uint8Array {
    if (!this.#complete) this.#hold();
    return super.drain();
  }

  override async *finish(): AsyncGenerator<Uint8Array> {
    if (!this.#complete) {
      this.#hold();
      this.#complete = true;
      this.#writeHeader();
    }
    yield this.drain();
    for (const width of this.#heldWidths) {
      const rows = this.#held.shift();
      yield width < this.columns.length ? this.#widen(rows, this.columns.length - width) : rows.used();
    }
  }

  override close(): void {
    this.#held.close();
  }

  #writeHeader(): void {
    if (this.#hasHeader && this.columns.length > 0)
      this.#writeCells(this.columns.map((name, at) => (name === unnamedColumn(at) ? '' : this.spell(name))));
  }

  #writeCells(cells: string[]): void {
    const start = this.page.length;
    this.page.appendString(cells.join(this.#delimiter));
    this.endRow(start);
  }

  #hold(): void {
    if (this.page.length === 0) return;
    this.#held.push(this.page);
    this.#heldWidths.push(Math.max(this.columns.length, 1));
    this.page.length = 0;
  }

  #widen(rows: Page, missing: number): Uint8Array {
    const padding = Buffer.from(`${this.#delimiter.repeat(missing)}\n`);
    const checker = new RowChecker(this.dialect);
    const wide = Page.allocate(rows.length);
    for (let start = 0; start < rows.length; ) {
      const end = checker.pass(rows, start, rows.length);
      wide.appendText(rows, start, end);
      wide.appendBytes(padding);
      start = end + 1;
    }
    return wide.used();
  }
}
