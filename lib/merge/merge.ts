import { type Cursor, END, ROW, type Row, type Step, WAIT } from '../batch/row.js';
import { compareKeys } from '../keys/compare.js';
import type { OrderedCursor } from './ordered-cursor.js';

/** What an operator does with the rows of a merge. They are valid only during the call. */
export interface Visitor {
  onlyLeft(row: Row, occurrence: number): void;
  onlyRight(row: Row, occurrence: number): void;
  both(left: Row, right: Row, occurrence: number): void;
}

/** Holds the right rows of one key, to be met again by each further left row of that key. */
export interface Group {
  readonly isEmpty: boolean;
  clear(): void;
  add(row: Row): void;
  /** No row is added between this and `clear`. */
  replay(): Cursor;
}

/** The one merge of two sorted inputs. Without a group, the rows of a key pair off in order; with one, all meet all. */
export class Merge {
  readonly #left: OrderedCursor;
  readonly #right: OrderedCursor;
  readonly #visitor: Visitor;
  readonly #group: Group | undefined;
  #leftStep: Step = WAIT;
  #rightStep: Step = WAIT;
  #replay: Cursor | undefined;

  constructor(left: OrderedCursor, right: OrderedCursor, visitor: Visitor, group?: Group) {
    this.#left = left;
    this.#right = right;
    this.#visitor = visitor;
    this.#group = group;
  }

  /** Visits at most one row or pair. After WAIT, call it again once the input that waits has rows. */
  step(): Step {
    const left = this.#left;
    const right = this.#right;
    if (this.#leftStep === WAIT && !this.#advanceLeft()) return WAIT;
    if (this.#replay) return this.#stepReplay(this.#replay);
    if (this.#rightStep === WAIT) {
      this.#rightStep = right.advance();
      if (this.#rightStep === WAIT) return WAIT;
    }
    if (this.#leftStep === END && this.#rightStep === END) return END;
    const order = this.#leftStep === END ? 1 : this.#rightStep === END ? -1 : compareKeys(left.row, right.row);
    if (order < 0) {
      this.#leftStep = WAIT;
      if (!this.#group || this.#group.isEmpty) this.#visitor.onlyLeft(left.row, left.occurrence);
    } else if (order > 0) {
      this.#rightStep = WAIT;
      this.#visitor.onlyRight(right.row, right.occurrence);
    } else {
      this.#rightStep = WAIT;
      if (this.#group) this.#group.add(right.row);
      else this.#leftStep = WAIT;
      this.#visitor.both(left.row, right.row, left.occurrence);
    }
    return ROW;
  }

  #advanceLeft(): boolean {
    const step = this.#left.advance();
    const group = this.#group;
    this.#leftStep = step;
    if (step === ROW && group && !group.isEmpty) {
      if (this.#left.occurrence > 1) this.#replay = group.replay();
      else group.clear();
    }
    return step !== WAIT;
  }

  #stepReplay(replay: Cursor): Step {
    if (replay.advance() === ROW) {
      this.#visitor.both(this.#left.row, replay.row, this.#left.occurrence);
    } else {
      this.#replay = undefined;
      this.#leftStep = WAIT;
    }
    return ROW;
  }
}
