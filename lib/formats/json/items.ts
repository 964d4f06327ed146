// The items of a JSON array as NDJSON that keeps their lines: blank lines make up for an item that took several,
// and a tab leads one that starts on the same line as the item before it.
import { BACKSLASH, LF, QUOTE, SPACE, TAB } from '../../batch/ascii.js';
import { Page } from '../../batch/page.js';
import { NdjsonScanner } from './scanner.js';

export class ItemWriter {
  readonly #page = Page.allocate();
  /** Of the last item. */
  #line = 0;
  #inString = false;
  #isEscaped = false;

  open(line: number): void {
    if (line === this.#line) this.#page.appendByte(TAB);
    for (let blank = this.#line + 1; blank < line; blank++) this.#page.appendByte(LF);
    this.#line = line;
  }

  /** Copies the next part of a valid item without its white space, and returns the count of line ends in it. */
  copy(source: Buffer, start: number, end: number): number {
    const page = this.#page;
    page.reserve(end - start);
    const { bytes } = page;
    let { length } = page;
    let inString = this.#inString;
    let isEscaped = this.#isEscaped;
    let lines = 0;
    for (let at = start; at < end; at++) {
      const byte = source[at];
      if (isEscaped) isEscaped = false;
      else if (byte === QUOTE) inString = !inString;
      else if (byte === BACKSLASH) isEscaped = true;
      else if (byte <= SPACE && !inString) {
        if (byte === LF) lines++;
        continue;
      }
      bytes[length++] = byte;
    }
    page.length = length;
    this.#inString = inString;
    this.#isEscaped = isEscaped;
    return lines;
  }

  close(): void {
    this.#page.appendByte(LF);
  }

  /** What has been written since the last call. */
  take(): Buffer {
    const bytes = Buffer.from(this.#page.used());
    this.#page.length = 0;
    return bytes;
  }
}

export class ItemScanner extends NdjsonScanner {
  protected override findRows(goal: number): void {
    const { table, position } = this;
    const first = table.count;
    try {
      super.findRows(goal);
    } finally {
      let shared = 0;
      for (let row = first; row < table.count; row++) {
        // A tab before `position` has been counted by whoever moved it there.
        const lead = table.offsets[row * 4 + 2] - 1;
        if (lead >= position && table.page.bytes[lead] === TAB) shared++;
        table.lines[row] -= shared;
      }
      this.line -= shared;
    }
  }
}
