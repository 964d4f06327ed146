// A record is a row with its key and line, ready to be stored or sent to a thread:
// key length (4 bytes), row length (4), line (8), key, row.
import { copyText, Page } from './page.js';
import { type Cursor, ROW, Row, type Step } from './row.js';

export const RECORD_HEADER = 16;

function recordLength(row: Row): number {
  return RECORD_HEADER + row.keyEnd - row.keyStart + row.end - row.start;
}

/** Writes a record at `at`, where there must be room, and returns its end. Touches no byte past that. */
export function putRecord(row: Row, page: Page, at: number): number {
  const { view } = page;
  const { keyStart, start, end } = row;
  const keyLength = row.keyEnd - keyStart;
  const keys = row.keys.view;
  view.setInt32(at, keyLength, true);
  view.setInt32(at + 4, end - start, true);
  view.setFloat64(at + 8, row.line, true);
  const keyAt = at + RECORD_HEADER;
  // The row is written over what the key's last word spills.
  const inWords = end - start >= 3 ? keyLength : keyLength - 3;
  let offset = 0;
  for (; offset < inWords; offset += 4) view.setInt32(keyAt + offset, keys.getInt32(keyStart + offset, true), true);
  for (; offset < keyLength; offset++) view.setUint8(keyAt + offset, keys.getUint8(keyStart + offset));
  return copyText(row.page, start, end, page, keyAt + keyLength);
}

export function appendRecord(row: Row, page: Page): void {
  page.reserve(recordLength(row));
  page.length = putRecord(row, page, page.length);
}

/** Points `row` at the record at `at`, and returns the record's end. */
export function readRecord(page: Page, at: number, firstLine: number, row: Row): number {
  const { view } = page;
  row.moveTo(page, page);
  row.keyStart = at + RECORD_HEADER;
  row.keyEnd = row.start = row.keyStart + view.getInt32(at, true);
  row.end = row.start + view.getInt32(at + 4, true);
  row.line = firstLine + view.getFloat64(at + 8, true);
  row.value = undefined;
  return row.end;
}

/** A cursor over a series of pages of records. */
export abstract class RecordCursor implements Cursor {
  row = new Row();
  #spare = new Row();
  #page = Page.allocate(0);
  #at = 0;
  #end = 0;
  #firstLine = 0;

  advance(): Step {
    while (this.#at === this.#end) {
      this.row.keep(this.row);
      const step = this.turnPage();
      if (step !== ROW) return step;
    }
    const row = this.#spare;
    this.#spare = this.row;
    this.row = row;
    this.#at = readRecord(this.#page, this.#at, this.#firstLine, row);
    return ROW;
  }

  /** Calls `open` and returns ROW, or says why not. The page before is free to be reused. */
  protected abstract turnPage(): Step;

  /** The records' lines count from `firstLine`. */
  protected open(page: Page, start: number, end: number, firstLine: number): void {
    this.#page = page;
    this.#at = start;
    this.#end = end;
    this.#firstLine = firstLine;
  }
}
