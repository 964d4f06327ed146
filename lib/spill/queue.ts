import { Page } from '../batch/page.js';
import type { Scope } from '../scope.js';
import { loadSlice, type Slice, sliceOf, storeExtent } from './extent.js';
import { Store } from './store.js';

const PIECE_BYTES = 128 * 1024;

/** Pieces of bytes, first in first out. The first `room` bytes stay in memory, and the rest go to disk. */
export class SpillQueue {
  readonly #store: Store;
  #slices: Slice[] = [];
  #next = 0;
  readonly #loaded = Page.allocate();
  /** The last piece, while `append` is filling it. */
  readonly #open = Page.allocate();

  constructor(room: number, dir: string | undefined) {
    this.#store = new Store(room, dir);
  }

  /** A queue that closes with `scope`. */
  static within(scope: Scope, room: number, dir: string | undefined): SpillQueue {
    const queue = new SpillQueue(room, dir);
    scope.defer(() => queue.close());
    return queue;
  }

  get isEmpty(): boolean {
    return this.#slices.length === 0 && this.#open.length === 0;
  }

  /** Copies the page, as a piece of its own. A queue is filled either by this or by `append`. */
  push(page: Page): void {
    this.#slices.push(sliceOf(storeExtent(page, Int32Array.of(0, page.length), this.#store.placeFor(page.length))));
  }

  /** Adds to the last piece, so what is added at once is never split. Returns true if that filled the piece. */
  append(data: string | Uint8Array): boolean {
    const open = this.#open;
    if (typeof data === 'string') open.appendString(data);
    else open.appendBytes(data);
    if (open.length < PIECE_BYTES) return false;
    this.push(open);
    open.length = 0;
    return true;
  }

  /** The queue must not be empty. The page is valid until the queue is next used. */
  shift(): Page {
    if (this.#slices.length === 0) {
      const last = new Page(this.#open.span());
      this.#open.length = 0;
      return last;
    }
    const page = this.at(0);
    if (++this.#next === this.#slices.length) this.#forget();
    return page;
  }

  /** A piece that is whole, counted from the oldest. It stays in the queue, and its page is valid as in `shift`. */
  at(index: number): Page {
    this.#loaded.length = 0;
    loadSlice(this.#slices[this.#next + index], this.#store.file, this.#loaded);
    return this.#loaded;
  }

  /** Each piece in turn, leaving them all in the queue. A page is valid until the next is taken. */
  *[Symbol.iterator](): Generator<Page> {
    for (let index = 0; this.#next + index < this.#slices.length; index++) yield this.at(index);
    if (this.#open.length > 0) yield this.#open;
  }

  close(): void {
    this.#open.length = 0;
    this.#forget();
    this.#store.close();
  }

  #forget(): void {
    this.#slices = [];
    this.#next = 0;
  }
}

/** The lines of a piece of text that ends with a line feed. */
export function linesOf(piece: string): string[] {
  return piece.slice(0, -1).split('\n');
}
