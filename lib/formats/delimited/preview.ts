import { CR, LF, QUOTE, SPACE, TAB } from '../../batch/ascii.js';
import { RowdiffError } from '../../errors.js';
import { MAX_COLUMNS, tooManyColumns } from '../../limits.js';
import type { BlockReader } from '../blocks.js';
import type { TopRow } from '../header.js';
import { delimitedBoundaries } from './boundaries.js';
import { Cells, type Dialect } from './cells.js';
import { RowChecker, rowEnd } from './rows.js';

/** Where a row starts, in bytes and in lines. */
export interface Position {
  start: number;
  line: number;
}

/** One row, as one dialect reads it. */
export interface PreviewRow extends TopRow, Position {
  dialect: Dialect;
  /** In a padded dialect, whether the row has the space after every delimiter. */
  isSpaced: boolean;
  next: Position;
}

/** Looks at the first rows of `blocks` without taking them. What it sees never depends on how they were chunked. */
export class Preview {
  readonly #blocks: BlockReader;

  constructor(blocks: BlockReader) {
    this.#blocks = blocks;
  }

  /** The byte that ends lines, going by the first line end outside quotes. */
  async newline(delimiters: readonly number[]): Promise<number> {
    let inQuotes = false;
    let mayOpen = true;
    for (let at = 0; at < this.#blocks.page.length || (await this.#blocks.extend()); at++) {
      const byte = this.#blocks.page.bytes[at];
      if (byte === QUOTE && (inQuotes || mayOpen)) {
        inQuotes = !inQuotes;
        mayOpen = true;
      } else if (!inQuotes) {
        if (byte === LF) break;
        if (byte === CR) return (await this.#byteAt(at + 1)) === LF ? LF : CR;
        mayOpen = delimiters.includes(byte) || (mayOpen && byte === SPACE);
      }
    }
    return LF;
  }

  /** The next line that holds more than white space and `delimiters`. */
  async skipEmpty(from: Position, newline: number, delimiters: readonly number[]): Promise<Position | undefined> {
    let { start, line } = from;
    for (let at = start; at < this.#blocks.page.length || (await this.#blocks.extend()); at++) {
      const byte = this.#blocks.page.bytes[at];
      if (byte === newline) {
        start = at + 1;
        line++;
      } else if (byte !== SPACE && byte !== TAB && byte !== CR && !delimiters.includes(byte)) return { start, line };
    }
    return undefined;
  }

  /** The row at `position`, or what is wrong with it in this dialect. */
  async row({ start, line }: Position, dialect: Dialect): Promise<PreviewRow | RowdiffError> {
    const limit = await this.#wholeRows(start, dialect);
    const { page } = this.#blocks;
    try {
      const checker = new RowChecker(dialect);
      const newline = checker.pass(page, start, limit);
      const { count, breaks } = checker;
      if (count > MAX_COLUMNS) throw tooManyColumns();
      const found = new Cells(dialect, count);
      found.note(page, start, rowEnd(page.bytes, start, newline), 0, count);
      const cells = Array.from({ length: count }, (_, cell) => found.text(cell) ?? '');
      const next = { start: newline + 1, line: line + breaks + 1 };
      return { start, line, cells, dialect, afterGap: false, isSpaced: isSpaced(found), next };
    } catch (error) {
      if (!(error instanceof RowdiffError)) throw error;
      return new RowdiffError(error.code, error.problem, { line });
    }
  }

  /** The line after that on which a row has been looked at. */
  nextLine({ start, line }: Position, newline: number): Position {
    return { start: this.#blocks.page.bytes.indexOf(newline, start) + 1, line: line + 1 };
  }

  /** The next row below `above` that is not empty, in its dialect. Undefined at the end, and at a bad row. */
  async below({ next, dialect }: PreviewRow): Promise<PreviewRow | undefined> {
    const position = await this.skipEmpty(next, dialect.newline, [dialect.delimiter]);
    const row = position && (await this.row(position, dialect));
    return row instanceof RowdiffError ? undefined : row;
  }

  /** Waits for the row at `start`, and returns the end of some row from there on. */
  async #wholeRows(start: number, dialect: Dialect): Promise<number> {
    const boundaries = delimitedBoundaries(dialect);
    const blocks = this.#blocks;
    for (let reach = start + 1024; ; ) {
      const { page } = blocks;
      const end = boundaries.lastRowEnd(page.bytes, start, Math.min(reach, page.length));
      if (end > start) return end;
      if (reach < page.length) reach += reach - start;
      else if (!(await blocks.extend())) {
        if (page.bytes[page.length - 1] !== dialect.newline) page.appendByte(dialect.newline);
        return page.length;
      }
    }
  }

  async #byteAt(at: number): Promise<number | undefined> {
    const blocks = this.#blocks;
    return at < blocks.page.length || (await blocks.extend()) ? blocks.page.bytes[at] : undefined;
  }
}

function isSpaced(cells: Cells): boolean {
  const { page, starts, ends } = cells;
  const count = starts.length;
  const hasSpace = (cell: number) => page.bytes[cells.outerStart(cell) - 1] === SPACE;
  for (let cell = 1; cell < count; cell++) if (!hasSpace(cell) && starts[cell] < ends[cell]) return false;
  return count > 1 && hasSpace(1);
}
