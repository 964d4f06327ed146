import { Page } from '../batch/page.js';
import { END, ROW, Row, type Step, WAIT } from '../batch/row.js';
import { locate } from '../errors.js';
import type { ObjectBatch, ObjectInput } from '../formats/input.js';
import { KeyWriter } from '../keys/key.js';
import type { Side } from '../merge/side.js';
import { type Fields, NameCache } from '../values/fields.js';
import type { Feed } from './work.js';

/** Gives objects their keys, in the order in which they come. Its rows have no bytes. */
export class ObjectFeed implements Feed {
  row = new Row();
  starved = false;
  readonly #input: ObjectInput;
  readonly #side: Side;
  readonly #key: KeyWriter;
  readonly #nameCache = new NameCache();
  #spare = new Row();
  /** This batch's keys, and the last one's. */
  #keys = Page.allocate();
  #oldKeys = Page.allocate();
  /** Where each row's key starts, and the last one ends. */
  readonly #cuts = [0];
  readonly #names: (readonly string[])[] = [];
  #batch: ObjectBatch | undefined = { rows: [] };
  /** The rows of the batch that have keys: all, or those before a fault. */
  #count = 0;
  #index = 0;
  #rowsBefore = 0;
  #fault: unknown;

  constructor(input: ObjectInput, side: Side) {
    this.#input = input;
    this.#side = side;
    this.#key = new KeyWriter(side.key);
  }

  advance(): Step {
    const batch = this.#batch;
    const index = this.#index;
    if (!batch) return END;
    if (index === this.#count) {
      if (this.#fault) throw locate(this.#fault, { ...this.#side.place, line: this.#lineOf(batch, index) });
      this.starved = true;
      return WAIT;
    }
    const row = this.#spare;
    this.#spare = this.row;
    this.row = row;
    this.#index = index + 1;
    row.value = batch.rows[index];
    row.names = this.#names[index];
    row.line = this.#lineOf(batch, index);
    row.keys = this.#keys;
    row.keyStart = this.#cuts[index];
    row.keyEnd = this.#cuts[index + 1];
    return ROW;
  }

  async refill(): Promise<void> {
    try {
      this.#batch = await this.#input.read();
    } catch (error) {
      throw locate(error, this.#side.place);
    }
    this.#rowsBefore += this.#count;
    this.#index = this.#count = 0;
    this.starved = false;
    if (this.#batch) this.#prepare(this.#batch.rows);
  }

  #lineOf({ lines }: ObjectBatch, index: number): number {
    return lines ? lines[index] : this.#rowsBefore + index + 1;
  }

  /** Rows are seldom in the processor's cache. In short loops over a whole batch, the waits for them overlap. */
  #prepare(rows: Fields[]): void {
    const keys = this.#oldKeys;
    this.#oldKeys = this.#keys;
    this.#keys = keys;
    keys.length = 0;
    let index = 0;
    try {
      this.#noteNames(rows);
      for (; index < rows.length; index++) {
        this.#key.writeRow(keys, rows[index]);
        this.#cuts[index + 1] = keys.length;
      }
    } catch (error) {
      this.#fault = error;
    }
    this.#count = index;
  }

  #noteNames(rows: Fields[]): void {
    const cache = this.#nameCache;
    const all = this.#names;
    for (let index = 0, last = cache.names; index < rows.length; index++) {
      const names = cache.of(rows[index]);
      if (names !== last) this.#side.see(names);
      if (names !== all[index]) all[index] = names;
      last = names;
    }
  }
}
