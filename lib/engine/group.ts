import { type Cursor, END, ROW, Row } from '../batch/row.js';
import type { Group } from '../merge/merge.js';
import { type Run, RunCursor, RunWriter } from '../sort/run.js';
import { rowPacker } from './packer.js';
import type { Work } from './work.js';

/** The right rows of one key. Most keys have only one, which its cursor keeps valid; any others may go to disk. */
export class SpillingGroup implements Group {
  readonly #work: Work;
  readonly #copy = new Row();
  readonly #writer: RunWriter;
  readonly #packRow: (row: Row) => Row;
  #first = this.#copy;
  #count = 0;
  #others: Run | undefined;

  constructor(work: Work) {
    this.#work = work;
    this.#writer = new RunWriter(work.store, work.settings.batchSize);
    this.#packRow = rowPacker(work.sides[1], work.settings.codec);
  }

  get isEmpty(): boolean {
    return this.#count === 0;
  }

  clear(): void {
    if (this.#count > 1) this.#writer.clear();
    this.#count = 0;
    this.#others = undefined;
  }

  add(row: Row): void {
    if (++this.#count === 1) {
      this.#first = row;
      return;
    }
    if (this.#count === 2) {
      this.#copy.keep(this.#first);
      this.#first = this.#copy;
    }
    this.#writer.add(this.#packRow(row));
  }

  replay(): Cursor {
    if (this.#count > 1) this.#others ??= this.#writer.finish();
    const others = this.#others && new RunCursor(this.#others, this.#work.store);
    let started = false;
    const cursor = {
      row: this.#first,
      advance() {
        if (!started) {
          started = true;
          return ROW;
        }
        if (others?.advance() !== ROW) return END;
        cursor.row = others.row;
        return ROW;
      },
    } satisfies Cursor;
    return cursor;
  }
}
