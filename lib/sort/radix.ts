import { type RowTable, Scratch } from '../batch/table.js';
import { keyWord } from '../keys/compare.js';

const INSERTION_UP_TO = 32;

/** Sorts rows by key, four bytes at a time, going deeper only among rows that tie. Stable. */
export class RadixSorter {
  readonly #words = new Scratch();
  readonly #spares = [new Scratch(), new Scratch()];
  #spareWords: Int32Array = new Int32Array(0);
  #spareOrder: Int32Array = new Int32Array(0);
  readonly #counts = new Int32Array(256);

  /** Rearranges `order`, a list of rows of the table. */
  sort(table: RowTable, order: Int32Array): void {
    const words = this.#words.take(order.length);
    this.#spareWords = this.#spares[0].take(order.length);
    this.#spareOrder = this.#spares[1].take(order.length);
    // Ranges whose keys agree up to a depth, as: low, high, depth.
    const pending = [0, order.length, 0];
    while (pending.length > 0) {
      const depth = pending.pop() as number;
      const high = pending.pop() as number;
      const low = pending.pop() as number;
      const varying = loadWords(table, order, words, low, high, depth);
      if (high - low <= INSERTION_UP_TO) insertionSort(words, order, low, high);
      else this.#sortWords(words, order, low, high, varying);
      findTies(table, order, words, low, high, depth + 4, pending);
    }
  }

  /** One pass for each byte in which the words vary. */
  #sortWords(words: Int32Array, order: Int32Array, low: number, high: number, varying: number): void {
    const spareWords = this.#spareWords;
    const spareOrder = this.#spareOrder;
    let inSpare = false;
    for (let shift = 0; shift < 32; shift += 8) {
      if (((varying >>> shift) & 0xff) === 0) continue;
      if (inSpare) this.#distribute(spareWords, spareOrder, words, order, low, high, shift);
      else this.#distribute(words, order, spareWords, spareOrder, low, high, shift);
      inSpare = !inSpare;
    }
    if (!inSpare) return;
    words.set(spareWords.subarray(low, high), low);
    order.set(spareOrder.subarray(low, high), low);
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

function insertionSort(words: Int32Array, order: Int32Array, low: number, high: number): void {
  for (let next = low + 1; next < high; next++) {
    const word = words[next];
    const row = order[next];
    let slot = next;
    for (; slot > low && word >>> 0 < words[slot - 1] >>> 0; slot--) {
      words[slot] = words[slot - 1];
      order[slot] = order[slot - 1];
    }
    words[slot] = word;
    order[slot] = row;
  }
}
