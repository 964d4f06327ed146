import { type Cursor, END, ROW, Row, type Step, WAIT } from '../batch/row.js';
import { compareKeys } from '../keys/compare.js';

/** Merges sorted cursors with a tree of losers. Equal keys come in the order of their cursors. */
export class MergedCursor implements Cursor {
  row = new Row();
  /** The cursor that `row` came from. */
  source = -1;
  readonly #cursors: readonly Cursor[];
  /** Each cursor's row; undefined at its end. */
  readonly #heads: (Row | undefined)[] = [];
  /** Node n has the children 2n and 2n + 1, and cursor i is the leaf count + i. */
  readonly #losers: Int32Array;

  constructor(cursors: readonly Cursor[]) {
    this.#cursors = cursors;
    this.#losers = new Int32Array(cursors.length);
  }

  advance(): Step {
    const cursors = this.#cursors;
    const heads = this.#heads;
    let winner = this.source;
    if (winner < 0) {
      if (cursors.length === 0) return END;
      while (heads.length < cursors.length) if (!this.#pull(heads.length)) return WAIT;
      winner = this.#play(1);
    } else {
      if (!this.#pull(winner)) return WAIT;
      const losers = this.#losers;
      for (let node = (cursors.length + winner) >> 1; node > 0; node >>= 1) {
        const rival = losers[node];
        if (!this.#beats(rival, winner)) continue;
        losers[node] = winner;
        winner = rival;
      }
    }
    this.source = winner;
    const head = heads[winner];
    if (head === undefined) return END;
    this.row = head;
    return ROW;
  }

  #pull(index: number): boolean {
    const cursor = this.#cursors[index];
    const step = cursor.advance();
    if (step === WAIT) return false;
    this.#heads[index] = step === ROW ? cursor.row : undefined;
    return true;
  }

  /** Plays every match under a node, and returns the winner. */
  #play(node: number): number {
    const count = this.#cursors.length;
    if (node >= count) return node - count;
    const a = this.#play(node * 2);
    const b = this.#play(node * 2 + 1);
    const aWins = this.#beats(a, b);
    this.#losers[node] = aWins ? b : a;
    return aWins ? a : b;
  }

  #beats(a: number, b: number): boolean {
    const x = this.#heads[a];
    const y = this.#heads[b];
    if (x === undefined || y === undefined) return y === undefined;
    const order = compareKeys(x, y);
    return order < 0 || (order === 0 && a < b);
  }
}
