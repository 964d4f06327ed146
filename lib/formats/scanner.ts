import { commonLength, Page } from '../batch/page.js';
import type { Row } from '../batch/row.js';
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

/** Finds and checks the rows of a block, and encodes their keys. Synchronous, with no I/O. */
export abstract class Scanner {
  /** Lines passed in this block. Lines in rows and errors count from 0 at its start. */
  line = 0;
  /** Why the block ended early, if it did. */
  fault: Fault | undefined;
  protected page = Page.allocate(0);
  protected position = 0;
  protected end = 0;
  protected readonly keys = Page.allocate();
  protected readonly key: KeyWriter;
  readonly newline: number;
  #validEnd = 0;
  #invalidLine = 0;
  /** Up to here the bytes are known to be the leader's, which stand `#offset` further on in its block. */
  #sameEnd = 0;
  #offset = 0;

  constructor(key: KeyPlan, newline: number) {
    this.key = new KeyWriter(key);
    this.newline = newline;
  }

  /** Rows stay valid until the next block is opened. */
  open(block: Block, start = 0): void {
    this.reopen(new Page(block));
    this.position = start;
    if (block.oversize) this.#fail(rowTooLarge(), 0);
    const invalid = findInvalidLine(this.page.bytes.subarray(start, this.end), this.newline);
    if (!invalid) return;
    this.#validEnd = start + invalid.start;
    this.#invalidLine = invalid.line;
  }

  /** Opens rows that have been scanned before. */
  reopen(page: Page): void {
    this.page = page;
    this.end = this.#validEnd = page.length;
    this.position = this.line = this.keys.length = this.#sameEnd = 0;
    this.fault = undefined;
  }

  /** Like `next`, for the row that is known to start at `position`. */
  rowAt(position: number, row: Row): boolean {
    this.position = position;
    return this.next(row);
  }

  /** Fills `row`, or returns false at the end of the block or at a fault. */
  next(row: Row): boolean {
    try {
      return this.#next(row);
    } catch (error) {
      this.#fail(error, row.line);
      return false;
    }
  }

  #fail(error: unknown, line: number): void {
    if (!(error instanceof RowdiffError)) throw error;
    this.fault = { code: error.code, problem: error.problem, line: error.line ?? line };
    this.end = this.#validEnd = this.#sameEnd = this.position;
  }

  #next(row: Row): boolean {
    while (this.position < this.end) {
      row.line = this.line;
      row.page = this.page;
      row.keys = this.keys;
      row.keyStart = this.keys.length;
      row.value = undefined;
      const isRow = this.position < this.#validEnd && this.scan(row);
      if (this.position > this.#validEnd || (this.position === this.#validEnd && row.line === this.line)) {
        throw invalidUtf8(this.#invalidLine);
      }
      row.keyEnd = this.keys.length;
      if (isRow) return true;
    }
    return false;
  }

  /**
   * If the next bytes are those of `twin`, which `leader` has just scanned under the same layout and key,
   * fills `row` without scanning them.
   */
  follow(leader: Scanner, twin: Row, row: Row): boolean {
    const start = this.position;
    const length = leader.position - twin.start;
    if (start + length > this.#sameEnd || twin.start - start !== this.#offset) {
      const most = Math.min(this.#validEnd - start, leader.#validEnd - twin.start);
      this.#sameEnd = start + commonLength(twin.page, twin.start, this.page, start, most);
      this.#offset = twin.start - start;
      if (start + length > this.#sameEnd) return false;
    }
    row.line = this.line;
    row.page = this.page;
    row.start = start;
    row.end = start + twin.end - twin.start;
    row.keys = twin.keys;
    row.keyStart = twin.keyStart;
    row.keyEnd = twin.keyEnd;
    row.value = undefined;
    this.position = start + length;
    this.line += leader.line - twin.line;
    return true;
  }

  /** The column names that have come up since the last call, where rows carry their own. */
  newNames(): string[] {
    return [];
  }

  /** The row that was scanned last, as an object. For a scanner whose key has no parts. */
  abstract object(row: Row): Fields;

  /** Passes the row at `position`, sets its start and end, and writes its key. False for an empty row. */
  protected abstract scan(row: Row): boolean;
}
