import { pack, unpack } from '../../batch/pack.js';
import { Page } from '../../batch/page.js';
import type { Scope } from '../../scope.js';
import { SpillQueue } from '../../spill/queue.js';
import type { SheetRow } from './table.js';

const MEMORY_BYTES = 128 * 2 ** 20;
/** About what a cell takes in memory, apart from its text. */
const CELL_BYTES = 128;

/** Holds the rows of a sheet until all have been seen: as they are while that is cheap, and else on disk. */
export class HeldRows {
  readonly #disk: SpillQueue;
  readonly #page = Page.allocate();
  readonly #batches: SheetRow[][] = [];
  #size = 0;

  constructor(tempDir: string | undefined, scope: Scope) {
    this.#disk = new SpillQueue(0, tempDir);
    scope.defer(() => this.#disk.close());
  }

  add(batch: SheetRow[]): void {
    for (const { values } of batch) {
      for (const value of values) this.#size += CELL_BYTES + (typeof value === 'string' ? value.length * 2 : 0);
    }
    this.#batches.push(batch);
    if (this.#size > MEMORY_BYTES) for (const each of this.#batches.splice(0)) this.#spill(each);
  }

  /** Lets go of each batch as it is taken. */
  *take(): Generator<SheetRow[]> {
    while (!this.#disk.isEmpty) yield unpack(this.#disk.shift().used().toString()).rows as SheetRow[];
    this.#batches.reverse();
    for (let batch = this.#batches.pop(); batch; batch = this.#batches.pop()) yield batch;
  }

  #spill(batch: SheetRow[]): void {
    const rows = batch.map(({ line, values }) => ({ line, values: Array.from(values, (value) => value ?? null) }));
    this.#page.length = 0;
    this.#page.appendString(pack({ rows }));
    this.#disk.push(this.#page);
  }
}
