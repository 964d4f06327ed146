/** Odd, so that it does not fall in step with data that alternates. */
const SLOWDOWN = 15;

/** Thins out a costly look at cells: each `batch` of looks covers many times as many cells as the one before. */
export class Thinning {
  readonly #batch: number;
  #looks = 0;
  #stride = 1;

  constructor(batch: number) {
    this.#batch = batch;
  }

  /** Counts one look, and returns after how many cells the next is due. */
  next(): number {
    if (++this.#looks % this.#batch === 0) this.#stride *= SLOWDOWN;
    return this.#stride;
  }
}
