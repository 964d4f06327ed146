import { Page } from '../batch/page.js';
import { END, ROW, Row, type Step, WAIT } from '../batch/row.js';
import { locate } from '../errors.js';
import type { ObjectBatch, ObjectInput } from '../formats/input.js';
import { KeyWriter } from '../keys/key.js';
import type { Side } from '../merge/side.js';
import type { Feed } from './work.js';

/** Gives objects their keys, in the order in which they come. Its rows have no bytes. */
export class ObjectFeed implements Feed {
  row = keyedRow();
  starved = false;
  readonly #input: ObjectInput;
  readonly #side: Side;
  readonly #key: KeyWriter;
  #spare = keyedRow();
  #batch: ObjectBatch | undefined = { rows: [] };
  #index = 0;
  #count = 0;
  #names: readonly string[] = [];

  constructor(input: ObjectInput, side: Side) {
    this.#input = input;
    this.#side = side;
    this.#key = new KeyWriter(side.key);
  }

  advance(): Step {
    const batch = this.#batch;
    if (!batch) return END;
    if (this.#index === batch.rows.length) {
      this.starved = true;
      return WAIT;
    }
    const row = this.#spare;
    const value = batch.rows[this.#index];
    this.#spare = this.row;
    this.row = row;
    row.value = value;
    row.line = batch.lines ? batch.lines[this.#index] : ++this.#count;
    row.keys.length = 0;
    this.#index++;
    try {
      this.#key.writeRow(row.keys, value);
      const names = this.#side.namesOf(row);
      if (names !== this.#names) this.#side.see(names);
      this.#names = names;
    } catch (error) {
      throw locate(error, this.#side.placeOf(row));
    }
    row.keyEnd = row.keys.length;
    return ROW;
  }

  async refill(): Promise<void> {
    try {
      this.#batch = await this.#input.read();
    } catch (error) {
      throw locate(error, this.#side.place);
    }
    this.#index = 0;
    this.starved = false;
  }
}

function keyedRow(): Row {
  const row = new Row();
  row.keys = Page.allocate();
  return row;
}
