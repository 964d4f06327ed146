import { type RowTable, Scratch } from '../batch/table.js';
import { compareEncoded, keyWord } from '../keys/compare.js';

const INSERTION_UP_TO = 24;

/** Sorts rows by key, four bytes at a time, going deeper only among rows that tie. Stable. */
export class RadixSorter {
  readonly #words = new Scratch();
  readonly #spareWords = new Scratch();
  readonly #spareOrder = new Scratch();
  readonly #counts = new Int32Array(256);

  /** Rearranges `order`, a list of rows of the table. */
  sort(table: RowTable, order: Int32Array): void {
    const words = this.#words.take(order.length);
    const spareWords = this.#spareWords.take(order.length);
    const spareOrder = this.#spareOrder.take(order.length);
    // Ranges whose keys agree up to a depth, as: low, high, depth.
    const pending = [0, order.length, 0];
    while (pending.length > 0) {
      const depth = pending.pop() as number;
      const high = pending.pop() as number;
      const low = pending.pop() as number;
      if (high - low <= INSERTION_UP_TO) {
        insertionSort(table, order, low, high, depth);
        continue;
      }
      const varying = loadWords(table, order, words, low, high, depth);
      let inSpare = false;
      for (let shift = 0; shift < 32; shift += 8) {
        if (((varying >>> shift) & 0xff) === 0) continue;
        if (inSpare) this.#distribute(spareWords, spareOrder, words, order, low, high, shift);
        else this.#distribute(words, order, spareWords, spareOrder, low, high, shift);
        inSpare = !inSpare;
      }
      if (inSpare) {
        words.set(spareWords.subarray(low, high), low);
        order.set(spareOrder.subarray(low, high), low);
      }
      findTies(table, order, words, low, high, depth + 4, pending);
    }
  }

  #distribute(
    words: Int32Array,
    order: Int32Array,
    toWords: Int32Array,
    toOrder: Int32Array,
    low: number,
    high: number,
    shift: number,
  ): void {
    const counts = this.#counts.fill(0);
    for (let index = low; index < high; index++) counts[(words[index] >>> shift) & 0xff]++;
    for (let byte = 0, start = low; byte < 256; byte++) {
      const count = counts[byte];
      counts[byte] = start;
      start += count;
    }
    for (let index = low; index < high; index++) {
      const word = words[index];
      const target = counts[(word >>> shift) & 0xff]++;
      toWords[target] = word;
      toOrder[target] = order[index];
    }
  }
}

/** Loads each key's four bytes at `depth`, with zeros past its end. Returns the bits in which they vary. */
function loadWords(
  { offsets, keys }: RowTable,
  order: Int32Array,
  words: Int32Array,
  low: number,
  high: number,
  depth: number,
): number {
  const { view } = keys;
  let inAny = 0;
  let inAll = -1;
  for (let index = low; index < high; index++) {
    const word = keyWord(view, offsets[order[index] * 4] + depth, offsets[order[index] * 4 + 1]);
    words[index] = word;
    inAny |= word;
    inAll &= word;
  }
  return inAny ^ inAll;
}

function findTies(
  { offsets }: RowTable,
  order: Int32Array,
  words: Int32Array,
  low: number,
  high: number,
  depth: number,
  pending: number[],
): void {
  for (let start = low, end = low; start < high; start = end) {
    while (end < high && words[end] === words[start]) end++;
    if (end - start > 1 && offsets[order[start] * 4] + depth < offsets[order[start] * 4 + 1])
      pending.push(start, end, depth);
  }
}

function insertionSort({ offsets, keys }: RowTable, order: Int32Array, low: number, high: number, depth: number): void {
  const { view } = keys;
  for (let next = low + 1; next < high; next++) {
    const row = order[next];
    const start = offsets[row * 4] + depth;
    const length = offsets[row * 4 + 1] - start;
    let slot = next;
    for (; slot > low && compareEncoded(view, start, length, view, offsets[order[slot - 1] * 4] + depth) < 0; slot--) {
      order[slot] = order[slot - 1];
    }
    order[slot] = row;
  }
}
