import { type Codec, pack, unpack } from '../batch/pack.js';
import type { Fields } from '../values/fields.js';
import { linesOf, type SpillQueue } from './queue.js';

/** Keeps rows in a queue, each with the line that it came from. They come back equal, and in order. */
export class RowQueue {
  readonly #queue: SpillQueue;
  readonly #codec: Codec | undefined;

  /** The caller closes the queue. */
  constructor(queue: SpillQueue, codec?: Codec) {
    this.#queue = queue;
    this.#codec = codec;
  }

  /** Returns true if that filled a piece of the queue. */
  push(row: object, line = 0): boolean {
    return this.#queue.append(`${line} ${pack(row, this.#codec)}\n`);
  }

  /** Takes some of the oldest rows, or undefined if there are none. */
  shift(): { rows: Fields[]; lines: number[] } | undefined {
    if (this.#queue.isEmpty) return undefined;
    const texts = linesOf(this.#queue.shift().used().toString());
    return {
      rows: texts.map((text) => unpack(text.slice(text.indexOf(' ') + 1), this.#codec)),
      lines: texts.map((text) => Number.parseInt(text, 10)),
    };
  }
}
