import { Page } from '../batch/page.js';
import type { Scope } from '../scope.js';
import { loadSlice, type Slice, sliceOf, storeExtent } from '../spill/extent.js';
import { Store } from '../spill/store.js';

const PIECE_LENGTH = 128 * 1024;
const ROOM = 8 * 2 ** 20;

/** Lines of text that wait, on disk but for the first few megabytes. They can be read any number of times. */
export class Spool {
  count = 0;
  readonly #store: Store;
  readonly #slices: Slice[] = [];
  readonly #page = Page.allocate();
  #text = '';

  constructor(scope: Scope, tempDir: string | undefined) {
    this.#store = new Store(ROOM, tempDir);
    scope.defer(() => this.#store.close());
  }

  /** The line holds no line feed. */
  add(line: string): void {
    this.count++;
    this.#text += `${line}\n`;
    if (this.#text.length < PIECE_LENGTH) return;
    const page = this.#page;
    page.length = 0;
    page.appendString(this.#text);
    this.#slices.push(sliceOf(storeExtent(page, Int32Array.of(0, page.length), this.#store.placeFor(page.length))));
    this.#text = '';
  }

  /** Runs of whole lines, each with its line feed. */
  *pieces(): Generator<string> {
    for (const slice of this.#slices) {
      this.#page.length = 0;
      loadSlice(slice, this.#store.file, this.#page);
      yield this.#page.used().toString();
    }
    if (this.#text !== '') yield this.#text;
  }
}

export function linesOf(piece: string): string[] {
  return piece.slice(0, -1).split('\n');
}
