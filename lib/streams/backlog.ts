import { type Codec, pack, unpack } from '../batch/pack.js';
import { Page } from '../batch/page.js';
import { SpillQueue } from '../spill/queue.js';
import { isChange } from '../values/change.js';

const PIECE_BYTES = 128 * 1024;

export interface BacklogOptions {
  codec?: Codec;
  tempDir?: string;
}

/** What has overflowed from a port: objects or bytes, first in first out, on disk but for the last piece. */
export class Backlog {
  readonly #objects: boolean;
  readonly #codec: Codec | undefined;
  readonly #queue: SpillQueue;
  readonly #page = Page.allocate();

  constructor(objects: boolean, { codec, tempDir }: BacklogOptions) {
    this.#objects = objects;
    this.#codec = codec && forChangesToo(codec);
    this.#queue = new SpillQueue(0, tempDir);
  }

  get isEmpty(): boolean {
    return this.#page.length === 0 && this.#queue.isEmpty;
  }

  /** Throws if the item could not be stored. For items that need not be, so that no outcome depends on size. */
  check(item: object): void {
    if (this.#objects) pack(item, this.#codec);
  }

  /** Returns true if it wrote to disk. */
  push(item: object): boolean {
    const page = this.#page;
    if (this.#objects) page.appendString(`${pack(item, this.#codec)}\n`);
    else page.appendBytes(item as Uint8Array);
    if (page.length < PIECE_BYTES) return false;
    this.#queue.push(page);
    page.length = 0;
    return true;
  }

  /** Takes some of the oldest items. */
  shift(): object[] {
    const page = this.#queue.isEmpty ? this.#page : this.#queue.shift();
    const bytes = page.used();
    page.length = 0;
    if (!this.#objects) return [Buffer.from(bytes)];
    const lines = bytes.toString().split('\n').slice(0, -1);
    return lines.map((line) => unpack(line, this.#codec));
  }

  close(): void {
    this.#page.length = 0;
    try {
      this.#queue.close();
    } catch {
      // Nothing is read from it any more.
    }
  }
}

/** A user's codec is for rows, and a Change holds up to two. */
export function forChangesToo(codec: Codec): Codec<string> {
  return {
    encode(item: object) {
      if (!isChange(item)) return pack({ row: pack(item, codec) });
      const rows = (['before', 'after'] as const)
        .filter((side) => item[side])
        .map((side) => [side, pack(item[side] as object, codec)]);
      return pack({ change: { ...item, ...Object.fromEntries(rows) } });
    },
    decode(text) {
      const { row, change } = unpack(text) as { row: string; change?: Record<string, unknown> };
      if (!change) return unpack(row, codec);
      for (const side of ['before', 'after']) if (change[side]) change[side] = unpack(change[side] as string, codec);
      return change;
    },
  };
}
