import { Page } from '../batch/page.js';
import { loadSlice, type Slice, sliceOf, storeExtent } from './extent.js';
import { Store } from './store.js';

/** Pieces of bytes, first in first out. The first `room` bytes stay in memory, and the rest go to disk. */
export class SpillQueue {
  readonly #store: Store;
  #slices: Slice[] = [];
  #next = 0;
  readonly #page = Page.allocate();

  constructor(room: number, dir: string | undefined) {
    this.#store = new Store(room, dir);
  }

  get isEmpty(): boolean {
    return this.#next === this.#slices.length;
  }

  /** Copies the page. */
  push(page: Page): void {
    this.#slices.push(sliceOf(storeExtent(page, Int32Array.of(0, page.length), this.#store.placeFor(page.length))));
  }

  /** The queue must not be empty. The next call reuses the page. */
  shift(): Page {
    this.#page.length = 0;
    loadSlice(this.#slices[this.#next++], this.#store.file, this.#page);
    if (this.isEmpty) this.#forget();
    return this.#page;
  }

  close(): void {
    this.#forget();
    this.#store.close();
  }

  #forget(): void {
    this.#slices = [];
    this.#next = 0;
  }
}
