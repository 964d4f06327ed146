import { quote, RowdiffError } from '../../errors.js';
import type { Fields } from '../../values/fields.js';
import { Encoder } from '../encoder.js';
import type { WriteOptions } from '../format.js';
import { SheetWriter } from './sheet-writer.js';
import { workbookBytes } from './write.js';

/** A workbook of one sheet. All its bytes come at the end. */
export class WorkbookEncoder extends Encoder {
  readonly tabular = true;
  readonly #sheet: SheetWriter;
  readonly #listed: ReadonlySet<string> | undefined;

  constructor(options: WriteOptions) {
    super();
    this.#sheet = new SheetWriter('Sheet1', options);
    this.#listed = options.columns && new Set(options.columns);
    this.declare(options.columns ?? []);
  }

  override declare(columns: readonly string[]): void {
    for (const name of columns) this.#place(name);
  }

  write(row: Fields): void {
    const values: unknown[] = [];
    for (const name of Object.keys(row)) values[this.#place(name)] = row[name];
    this.#sheet.add(values);
  }

  override finish(): AsyncGenerator<Uint8Array> {
    return workbookBytes([this.#sheet]);
  }

  override close(): void {
    this.#sheet.close();
  }

  #place(name: string): number {
    if (!this.#listed || this.#listed.has(name)) return this.#sheet.place(name);
    throw new RowdiffError('BAD_ROW', `a row has the column ${quote(name)}, which "columns" lacks. List it there.`);
  }
}
