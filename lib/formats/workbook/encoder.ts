import { quote, RowdiffError } from '../../errors.js';
import type { Fields } from '../../values/fields.js';
import { Encoder } from '../encoder.js';
import type { WriteOptions } from '../format.js';
import { SheetWriter } from './sheet-writer.js';
import type { Highlight } from './styles.js';
import { workbookBytes } from './write.js';

/** A workbook with the rows on its first sheet. All its bytes come at the end. */
export class WorkbookEncoder extends Encoder {
  readonly tabular = true;
  readonly #sheet: SheetWriter;
  readonly #listed: ReadonlySet<string> | undefined;
  readonly #extraSheets: SheetWriter[] = [];
  readonly #tempDir: string | undefined;
  #next: { highlight: Highlight; columns?: ReadonlySet<string> } | undefined;

  constructor(options: WriteOptions) {
    super();
    this.#sheet = new SheetWriter('Sheet1', options);
    this.#tempDir = options.tempDir;
    this.#listed = options.columns && new Set(options.columns);
    this.declare(options.columns ?? []);
  }

  override declare(columns: readonly string[]): void {
    for (const name of columns) this.#place(name);
  }

  /** Colours these columns, or all, of the next row. */
  highlightNext(highlight: Highlight, columns?: ReadonlySet<string>): void {
    this.#next = { highlight, columns };
  }

  addSheet(name: string): SheetWriter {
    const sheet = new SheetWriter(name, { tempDir: this.#tempDir });
    this.#extraSheets.push(sheet);
    return sheet;
  }

  write(row: Fields): void {
    const values: unknown[] = [];
    const highlights: Highlight[] = [];
    const next = this.#next;
    for (const name of Object.keys(row)) {
      const position = this.#place(name);
      values[position] = row[name];
      if (next && (next.columns?.has(name) ?? true)) highlights[position] = next.highlight;
    }
    this.#next = undefined;
    this.#sheet.add(values, highlights);
  }

  override finish(): AsyncGenerator<Uint8Array> {
    return workbookBytes([this.#sheet, ...this.#extraSheets]);
  }

  override close(): void {
    for (const sheet of [this.#sheet, ...this.#extraSheets]) sheet.close();
  }

  #place(name: string): number {
    if (!this.#listed || this.#listed.has(name)) return this.#sheet.place(name);
    throw new RowdiffError('BAD_ROW', `a row has the column ${quote(name)}, which "columns" lacks. List it there.`);
  }
}
