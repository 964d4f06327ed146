/** Scatters a 32-bit integer, so that neighbouring inputs give unrelated outputs. */
export function scatter(value) {
  let bits = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return (bits ^ (bits >>> 15)) >>> 0;
}

/** A seeded sequence that is cheap to start, so each row has its own and can be made in any order. */
export class Random {
  #state;

  constructor(seed, stream = 0) {
    this.#state = scatter(scatter(seed + 1) + stream) | 0;
  }

  /** An integer from 0 up to, but not including, `limit` (at most 2 ** 32). */
  below(limit) {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    return Math.floor((scatter(this.#state) / 2 ** 32) * limit);
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  /** Shuffles in place. */
  shuffle(items) {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      const item = items[last];
      items[last] = items[other];
      items[other] = item;
    }
    return items;
  }
}
