import { type Codec, pack, unpack } from '../batch/pack.js';
import { SpillQueue } from '../spill/queue.js';
import { RowQueue } from '../spill/row-queue.js';
import { isChange } from '../values/change.js';

export interface BacklogOptions {
  codec?: Codec;
  tempDir?: string;
}

/** What has overflowed from a port: objects or bytes, first in first out, on disk but for the last piece. */
export class Backlog {
  readonly #codec: Codec | undefined;
  readonly #queue: SpillQueue;
  /** Undefined for bytes. */
  readonly #rows: RowQueue | undefined;

  constructor(objects: boolean, { codec, tempDir }: BacklogOptions) {
    this.#codec = codec && forChangesToo(codec);
    this.#queue = new SpillQueue(0, tempDir);
    this.#rows = objects ? new RowQueue(this.#queue, this.#codec) : undefined;
  }

  get isEmpty(): boolean {
    return this.#queue.isEmpty;
  }

  /** Throws if the item could not be stored. For items that need not be, so that no outcome depends on size. */
  check(item: object): void {
    if (this.#rows) pack(item, this.#codec);
  }

  /** Returns true if it wrote to disk. */
  push(item: object): boolean {
    return this.#rows?.push(item) ?? this.#queue.append(item as Uint8Array);
  }

  /** Takes some of the oldest items. It must not be empty. */
  shift(): object[] {
    return this.#rows?.shift()?.rows ?? [Buffer.from(this.#queue.shift().used())];
  }

  close(): void {
    this.#queue.close();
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
