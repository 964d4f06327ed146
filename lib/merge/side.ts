import type { Codec } from '../batch/pack.js';
import type { Row } from '../batch/row.js';
import { locate, type Place } from '../errors.js';
import { Decoder } from '../formats/decoder.js';
import type { Layout } from '../formats/input.js';
import { describeKey, type KeyPlan, keyOf } from '../keys/key.js';
import { MAX_COLUMNS, tooManyColumns } from '../limits.js';
import { type Fields, getPath } from '../values/fields.js';
import { checkMixed } from '../values/mixture.js';

/** What is known of an input once it is open. Plain data. */
export interface SidePlan {
  place: Place;
  layout: Layout;
  typed: boolean;
  columns?: readonly string[];
  key: KeyPlan;
}

/** One input of an operator: the values, keys and places of its rows. */
export class Side extends Decoder {
  readonly place: Place;
  readonly typed: boolean;
  readonly key: KeyPlan;
  /** Its columns so far, in the order in which they came up. */
  readonly seen: Set<string>;

  constructor({ place, layout, typed, columns, key }: SidePlan, codec?: Codec) {
    super(layout, columns, codec);
    this.place = place;
    this.typed = typed;
    this.key = key;
    this.seen = new Set(columns);
  }

  see(names: readonly string[]): void {
    for (const name of names) this.seen.add(name);
    if (this.seen.size > MAX_COLUMNS) throw tooManyColumns();
  }

  /** For a row that has found no match: throws if it might have, under another reading of a cell. */
  checkUnmatched(row: Row): void {
    if (this.typed) return;
    try {
      for (const { path, reading, mixed } of this.key.fields) {
        if (mixed) checkMixed(getPath(this.decode(row), path), reading, mixed);
      }
    } catch (error) {
      throw locate(error, this.placeOf(row));
    }
  }

  keyOf(row: Row): Fields {
    return keyOf(this.key, this.decode(row));
  }

  describeKey(row: Row): string {
    return describeKey(this.keyOf(row));
  }

  placeOf(row: Row): Place {
    return { ...this.place, line: row.line };
  }
}
