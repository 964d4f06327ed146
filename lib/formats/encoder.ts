import { Page } from '../batch/page.js';
import type { Fields } from '../values/fields.js';

/** Turns rows into the bytes of one output. */
export abstract class Encoder {
  /** A tabular format holds flat rows; any other can hold Change events as they are. */
  abstract readonly tabular: boolean;
  /** Bytes that wait to be drained. */
  page = Page.allocate();
  #drained = Page.allocate();

  /** Names columns ahead of their rows. `complete` promises that no other will come. */
  declare(_columns: readonly string[], _complete: boolean): void {}

  abstract write(row: Fields): void;

  /** The bytes that can go out now. They stay valid until the next call. */
  drain(): Uint8Array {
    [this.page, this.#drained] = [this.#drained, this.page];
    this.page.length = 0;
    return this.#drained.used();
  }

  /** All the bytes that are left. Each piece stays valid until the next is asked for. */
  async *finish(): AsyncGenerator<Uint8Array> {
    yield this.drain();
  }

  /** Frees what it holds, finished or not. */
  close(): void {}
}
