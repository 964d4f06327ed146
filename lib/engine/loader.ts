import { Page } from '../batch/page.js';
import { readRecord } from '../batch/records.js';
import { Row } from '../batch/row.js';
import { RowTable } from '../batch/table.js';
import type { Block } from '../formats/blocks.js';
import { createScanner } from '../formats/decoder.js';
import { type OpenFile, reread } from '../formats/reread.js';
import type { Fault, Scanner } from '../formats/scanner.js';
import type { Side } from '../merge/side.js';
import { type FileIndex, type Loaded, takeKept } from '../sort/index-sieve.js';
import type { Stretch } from '../sort/stretch.js';
import { loadSlice, type Slice } from '../spill/extent.js';
import type { SpillFile } from '../spill/file.js';

/** What scanning a block found out, besides its rows. */
export interface Scanned {
  lines: number;
  names: string[];
  fault?: Fault;
}

/** Rows of a file that has been read before. With an index, those that it has not dropped. */
export interface Revisit {
  file: OpenFile;
  stretch: Stretch;
  index?: FileIndex;
}

/** Rows to work on: text, records that have been stored, or rows to read again. */
export type Piece = Block | Slice[] | Revisit;

/** Brings pieces of one input into memory, for tasks. What it returns is valid until the next call. */
export class Loader {
  readonly #side: Side;
  readonly #text: Page;
  readonly #records = Page.allocate();
  readonly #table = new RowTable();
  readonly #row = new Row();
  #scanner: Scanner | undefined;

  /** Loaders may share `text`, the page on which a file is read again. */
  constructor(side: Side, text: Page) {
    this.#text = text;
    this.#side = side;
  }

  get scanner(): Scanner {
    const side = this.#side;
    if (side.layout.kind === 'objects') throw new Error('Objects come as records, not as text.');
    this.#scanner ??= createScanner(side.layout, side.key, side);
    return this.#scanner;
  }

  load(piece: Piece, file?: SpillFile): Scanned & { table: RowTable } {
    const table = this.#table;
    table.count = 0;
    if (Array.isArray(piece)) {
      this.#loadRecords(piece, file);
    } else if ('stretch' in piece && piece.index) {
      takeKept(piece.index, this.revisit(piece), table);
    } else {
      const scanner = 'stretch' in piece ? this.revisit(piece).scanner : this.open(piece);
      return { table: scanner.scan(), ...summary(scanner) };
    }
    return { table, lines: 0, names: [] };
  }

  open(block: Block): Scanner {
    this.scanner.open(block);
    return this.scanner;
  }

  /** Opens a stretch that is in memory already. */
  reopen(stretch: Stretch, page: Page): Loaded {
    this.scanner.reopen(page);
    return { stretch, page, scanner: this.scanner };
  }

  revisit({ file, stretch }: Revisit, page = this.#text): Loaded {
    page.length = 0;
    page.reserve(stretch.length);
    page.length = stretch.length;
    reread(file, stretch.position, page.used(), this.scanner.newline);
    return this.reopen(stretch, page);
  }

  #loadRecords(slices: Slice[], file: SpillFile | undefined): void {
    const page = this.#records;
    const row = this.#row;
    page.length = 0;
    page.reserve(slices.reduce((sum, { length }) => sum + length, 0));
    for (const slice of slices) {
      let at = page.length;
      loadSlice(slice, file, page);
      while (at < page.length) {
        at = readRecord(page, at, slice.firstLine, row);
        this.#table.add(row);
      }
    }
  }
}

export function summary(scanner: Scanner): Scanned {
  return { lines: scanner.line, names: scanner.newNames(), fault: scanner.fault };
}
