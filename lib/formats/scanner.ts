import { Page } from '../batch/page.js';
import type { Row } from '../batch/row.js';
import { RowTable } from '../batch/table.js';
import { type ErrorCode, type Place, RowdiffError } from '../errors.js';
import { type KeyPlan, KeyWriter } from '../keys/key.js';
import { rowTooLarge } from '../limits.js';
import type { Fields } from '../values/fields.js';
import type { Block } from './blocks.js';
import { findInvalidLine, invalidUtf8 } from './utf8.js';

/** Bad input in a block, whose own place in the file may not be known yet. Plain data. */
export interface Fault {
  code: ErrorCode;
  problem: string;
  /** From 0 at the start of the block. */
  line: number;
}

export function faultError({ code, problem, line }: Fault, firstLine: number, place?: Place): RowdiffError {
  return new RowdiffError(code, problem, { ...place, line: firstLine + line });
}

const ALL = 2 ** 29;
/** Rows are found, and then given keys, in rounds of about so many key parts: their bytes are still in the cache. */
const SPANS_PER_ROUND = 256;

export function rowsPerRound(spansPerRow: number): number {
  return Math.ceil(SPANS_PER_ROUND / Math.max(spansPerRow, 1));
}

/** Finds and checks the rows of a block, and encodes their keys. Synchronous, with no I/O. */
export abstract class Scanner {
  /** The rows that have been scanned in this block. */
  readonly table = new RowTable();
  /** How many of them `next` has given. */
  taken = 0;
  /** Where scanning goes on. */
  position = 0;
  /** Lines passed in this block. Lines in rows and errors count from 0 at its start. */
  line = 0;
  /** The block is valid UTF-8 up to here. */
  validEnd = 0;
  /** Why the block ended early, if it did. */
  fault: Fault | undefined;
  readonly newline: number;
  protected end = 0;
  protected readonly key: KeyWriter;
  protected abstract readonly round: number;
  #invalidLine = 0;

  constructor(key: KeyPlan, newline: number) {
    this.key = new KeyWriter(key);
    this.newline = newline;
    this.table.keys = Page.allocate();
  }

  /** Rows stay valid until the next block is opened. */
  open(block: Block, start = 0): void {
    this.reopen(new Page(block));
    this.position = start;
    if (block.oversize) this.#fail(rowTooLarge(), 0);
    const invalid = findInvalidLine(this.table.page.bytes.subarray(start, this.end), this.newline);
    if (!invalid) return;
    this.validEnd = start + invalid.start;
    this.#invalidLine = invalid.line;
  }

  /** Opens rows that have been scanned before. */
  reopen(page: Page): void {
    const { table } = this;
    table.page = page;
    this.end = this.validEnd = page.length;
    this.position = this.line = this.taken = table.count = table.keys.length = 0;
    this.fault = undefined;
  }

  /** Adds up to `most` rows to the table. It stops at the end of the block, or at a fault. */
  scan(most = ALL): RowTable {
    const { table } = this;
    const goal = table.count + most;
    while (table.count < goal && this.position < this.end) {
      const first = table.count;
      const count = Math.min(goal - first, this.round);
      table.reserve(count);
      try {
        this.findRows(first + count);
        this.#checkEncoding(first + count);
      } catch (error) {
        this.#fail(error, this.line);
      }
      try {
        this.writeKeys(first);
      } catch (error) {
        this.#fail(error, table.lines[table.count]);
      }
    }
    return table;
  }

  /** Fills `row`, or returns false at the end of the block or at a fault. If no row is waiting, it scans `ahead`. */
  next(row: Row, ahead = this.round): boolean {
    const { table } = this;
    if (this.taken === table.count && this.scan(ahead).count === this.taken) return false;
    table.get(this.taken++, row);
    return true;
  }

  /** Fills `row` with one that has been scanned before, and leaves it split in the decoder. Its line is not known. */
  rowAt(position: number, row: Row): boolean {
    const { table } = this;
    this.position = position;
    table.count = 0;
    try {
      this.rescanRow();
    } catch (error) {
      // The file has changed, which whoever reads it again must check.
      this.#fail(error, 0);
    }
    table.get(0, row);
    return table.count > 0;
  }

  /** Whether the rows that `leader` has scanned, under the same layout, hold nothing that this one must see. */
  mayFollow(_leader: Scanner): boolean {
    return true;
  }

  /** The column names that have come up since the last call, where rows carry their own. */
  newNames(): string[] {
    return [];
  }

  /** The row that `next` has just given, as an object. For a scanner whose key has no parts. */
  abstract object(row: Row): Fields;

  /**
   * Adds the rows that start before `validEnd` to the table, until it has `goal`, and passes empty ones.
   * If it throws, `line` is that of the bad row.
   */
  protected abstract findRows(goal: number): void;

  /** For the rows that have just been found. If it throws, the table ends before the row at fault. */
  protected abstract writeKeys(first: number): void;

  /** Adds the row at `position`, which is known to be sound, with its key. */
  protected abstract rescanRow(): void;

  #checkEncoding(goal: number): void {
    const { table, position, validEnd } = this;
    if (position > validEnd) table.count--;
    if (position >= validEnd && validEnd < this.end && table.count < goal) throw invalidUtf8(this.#invalidLine);
  }

  #fail(error: unknown, line: number): void {
    if (!(error instanceof RowdiffError)) throw error;
    this.fault = { code: error.code, problem: error.problem, line: error.line ?? line };
    this.end = this.validEnd = this.position;
  }
}
