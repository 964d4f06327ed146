import { type Cursor, END, ROW, Row, type Step, WAIT } from '../batch/row.js';
import { compareKeys, keyWord } from '../keys/compare.js';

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
  /** The first three words of each head's key. Side by side, they settle most matches without a look at the rows. */
  readonly #words: Int32Array;

  constructor(cursors: readonly Cursor[]) {
    this.#cursors = cursors;
    this.#losers = new Int32Array(cursors.length);
    this.#words = new Int32Array(cursors.length * 3);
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
        // Swaps them if the rival wins, without a branch that could not be predicted.
        const swap = (rival ^ winner) & -this.#beats(rival, winner);
        losers[node] = rival ^ swap;
        winner ^= swap;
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
    const head = step === ROW ? cursor.row : undefined;
    this.#heads[index] = head;
    for (let word = 0; word < 3; word++) {
      // With the top bit flipped, signed order is byte order.
      this.#words[index * 3 + word] =
        (head ? keyWord(head.keys.view, head.keyStart + word * 4, head.keyEnd) : -1) ^ (1 << 31);
    }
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

  /** 1 if `a` comes first, else 0. */
  #beats(a: number, b: number): number {
    const words = this.#words;
    const order =
      4 * sign(words[a * 3], words[b * 3]) +
      2 * sign(words[a * 3 + 1], words[b * 3 + 1]) +
      sign(words[a * 3 + 2], words[b * 3 + 2]);
    if (order !== 0) return order >>> 31;
    const x = this.#heads[a];
    const y = this.#heads[b];
    if (x === undefined || y === undefined) return Number(y === undefined);
    return (compareKeys(x, y) || a - b) >>> 31;
  }
}

function sign(a: number, b: number): number {
  return +(a > b) - +(a < b);
}
