import { Page } from '../../batch/page.js';
import { appendValue, readValues } from '../../batch/value-list.js';
import type { Scope } from '../../scope.js';
import { SpillQueue } from '../../spill/queue.js';
import type { SheetRow } from './table.js';

const MEMORY_BYTES = 2 * 2 ** 20;
const PIECE_BYTES = 32 * 1024;

/** Holds the rows of a sheet until all have been seen, on disk if they are many. */
export class HeldRows {
  readonly #queue: SpillQueue;
  readonly #page = Page.allocate();

  constructor(tempDir: string | undefined, scope: Scope) {
    this.#queue = SpillQueue.within(scope, MEMORY_BYTES, tempDir);
  }

  add({ line, values }: SheetRow): void {
    const page = this.#page;
    appendValue(page, line);
    appendValue(page, values.length);
    for (let at = 0; at < values.length; at++) appendValue(page, values[at] ?? null);
    if (page.length < PIECE_BYTES) return;
    this.#queue.push(page);
    page.length = 0;
  }

  /** The rows in batches, with null for an empty cell. They can be taken once. */
  *take(): Generator<SheetRow[], undefined> {
    while (!this.#queue.isEmpty) yield rowsIn(this.#queue.shift());
    if (this.#page.length > 0) yield rowsIn(this.#page);
  }
}

function rowsIn(page: Page): SheetRow[] {
  const all = readValues(page.used().toString());
  const rows: SheetRow[] = [];
  for (let at = 0, end = 0; at < all.length; at = end) {
    end = at + 2 + (all[at + 1] as number);
    rows.push({ line: all[at] as number, values: all.slice(at + 2, end) });
  }
  return rows;
}
