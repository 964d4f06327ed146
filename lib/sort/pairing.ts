import { Scratch } from '../batch/table.js';

/** In `partners`, a row that goes on to the sort. */
export const KEPT = -1;
/** In `partners`, a row that does not, unless its pair turns out to differ. */
export const DROPPED = -2;
const FREE = -1;
const UNPAIRED = -1;
const CROWDED = -2;

/**
 * Pairs the left and right rows that are alone on their key's hash, and so alone on their key. That their keys are
 * equal is only likely: it is for the caller to compare them. Rows are numbered through, the left's first.
 */
export class HashPairing {
  /** Four numbers a slot: a hash, the first left row with it, and its one right row, UNPAIRED or CROWDED. */
  #slots: Int32Array = new Int32Array(0);
  #partners: Int32Array = this.#slots;
  readonly #scratch = new Scratch();

  /**
   * Begins a round for so many left rows. All rows of one hash come in one round, and the left ones first.
   * `partners` must hold DROPPED for each left row and KEPT for each right one.
   */
  begin(lefts: number, partners: Int32Array): void {
    this.#slots = this.#scratch.take(4 << (32 - Math.clz32(lefts + (lefts >> 1)))).fill(FREE);
    this.#partners = partners;
  }

  /** `entries` holds two numbers a row: its hash, and its number less `firstRow`. */
  add(entries: Int32Array, from: number, to: number, firstRow: number, isLeft: boolean): void {
    const slots = this.#slots;
    const mask = slots.length - 4;
    for (let at = from * 2; at < to * 2; at += 2) {
      const hash = entries[at];
      const row = firstRow + entries[at + 1];
      let slot = (hash << 2) & mask;
      while (slots[slot] !== hash && slots[slot + 1] !== FREE) slot = (slot + 4) & mask;
      if (slots[slot + 1] !== FREE) {
        slots[slot + 2] = !isLeft && slots[slot + 2] === UNPAIRED ? row : CROWDED;
        if (isLeft) this.#partners[row] = KEPT;
      } else if (isLeft) {
        slots[slot] = hash;
        slots[slot + 1] = row;
      }
    }
  }

  /** Gives each paired right row the number of its partner, and marks each unpaired left row KEPT. */
  end(): void {
    const slots = this.#slots;
    const partners = this.#partners;
    for (let slot = 0; slot < slots.length; slot += 4) {
      const left = slots[slot + 1];
      const right = slots[slot + 2];
      if (right >= 0) partners[right] = left;
      else if (left !== FREE) partners[left] = KEPT;
    }
  }
}

/** Records the verdict on a paired right row and its partner. */
export function settlePair(partners: Int32Array, right: number, isIdentical: boolean): void {
  if (!isIdentical) partners[partners[right]] = KEPT;
  partners[right] = isIdentical ? DROPPED : KEPT;
}

/** Which of up to 4096 parts a hash falls in. It goes by the high bits, as the slots go by the low ones. */
export function partOf(hash: number, parts: number): number {
  return ((hash >>> 20) * parts) >>> 12;
}
