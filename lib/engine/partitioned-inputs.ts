import { bytesIn } from '../sort/run.js';
import { type Extent, type Slice, sliceOf } from '../spill/extent.js';
import type { Piece } from './loader.js';
import { inTurn, pieceSize, readPieces, shelfFor } from './pieces.js';
import { knownSize, type Work } from './work.js';

const MOST_PARTITIONS = 1024;
/** A record is about this much longer than its row. */
const RECORD_GROWTH = 1.3;

/** Sorts inputs of any size and kind, by way of the hash sieve where the plan allows it. */
export class PartitionedSorting {
  readonly #work: Work;
  readonly #pieceSize: number;
  /** The most bytes that one join may load. */
  readonly #joinLimit: number;
  readonly #partitions: number;
  /** For each side, its pieces by partition, and then those that were sorted at once. */
  readonly #partitioned: Extent[][];
  readonly #sorted: Extent[][];
  #sieving: boolean;
  #bytes = 0;

  constructor(work: Work) {
    const { memory, threads, batchSize } = work.settings;
    const size = knownSize(work);
    this.#work = work;
    this.#pieceSize = pieceSize(work);
    this.#joinLimit = Math.min(memory / 4 / threads, batchSize * 32);
    this.#partitions =
      size === undefined ? MOST_PARTITIONS : Math.min(Math.ceil(((size + 1) / this.#pieceSize) * 2), MOST_PARTITIONS);
    this.#partitioned = work.inputs.map(() => []);
    this.#sorted = work.inputs.map(() => []);
    this.#sieving = work.plan.sieve && this.#fitsPartitions(size ?? 0);
  }

  /** Sorted runs for each side. Rows of one key lie in them in input order. */
  async makeRuns(): Promise<Extent[][]> {
    const sides = [...this.#work.inputs.keys()];
    // Streams may share a producer, and must be read together. Files take turns, so that the same error always wins.
    if (knownSize(this.#work) === undefined) await Promise.all(sides.map((side) => this.#read(side)));
    else for (const side of sides) await this.#read(side);
    this.#work.scope.meter.begin(this.#sieving ? 'matching' : 'sorting', bytesIn(this.#partitioned.flat()));
    const made = await inTurn(this.#work, this.#sieving ? this.#joins() : this.#wholeSorts(), (start) => start());
    return sides.map((side) => [...made.flatMap((extents) => extents[side] ?? []), ...this.#sorted[side]]);
  }

  /** Past this size, partitions would come out too large to join. */
  #fitsPartitions(bytes: number): boolean {
    return bytes * RECORD_GROWTH <= MOST_PARTITIONS * this.#joinLimit;
  }

  #read(side: number): Promise<void> {
    const { pool, store } = this.#work;
    // Where the extent of each piece under way belongs.
    const lists: Extent[][] = [];
    const start = (piece: Piece, length: number) => {
      this.#bytes += length;
      this.#sieving &&= this.#fitsPartitions(this.#bytes);
      const shelf = shelfFor(this.#work, length);
      lists.push((this.#sieving ? this.#partitioned : this.#sorted)[side]);
      return this.#sieving
        ? pool.run('partition', side, piece, shelf, this.#partitions)
        : pool.run('sort', side, piece, shelf);
    };
    return readPieces(this.#work, side, this.#pieceSize, start, ({ extent }, firstLine, length) => {
      store.correct(length, extent);
      lists.shift()?.push({ ...extent, firstLine });
    });
  }

  /** Joins neighbouring partitions, as many at a time as make a piece. One that is too large is sorted instead. */
  *#joins(): Generator<() => Promise<Extent[][]>> {
    const sizes = new Float64Array(this.#partitions);
    for (const { cuts } of this.#partitioned.flat())
      for (let part = 0; part < sizes.length; part++) sizes[part] += cuts[part + 1] - cuts[part];
    for (let from = 0, to = 0; from < sizes.length; from = to) {
      let bytes = sizes[to++];
      while (to < sizes.length && bytes + sizes[to] <= this.#pieceSize) bytes += sizes[to++];
      const slices = this.#partitioned.map((extents) =>
        extents.map((extent) => sliceOf(extent, from, to)).filter(({ length }) => length > 0),
      );
      if (bytes > this.#joinLimit) yield* this.#sorts(slices);
      else yield () => this.#join(slices, bytes);
    }
  }

  #wholeSorts(): Generator<() => Promise<Extent[][]>> {
    return this.#sorts(this.#partitioned.map((extents) => extents.map((extent) => sliceOf(extent))));
  }

  *#sorts(sides: Slice[][]): Generator<() => Promise<Extent[][]>> {
    for (const [side, slices] of sides.entries()) {
      for (let next = 0; next < slices.length; ) {
        const piece: Slice[] = [];
        let bytes = 0;
        for (; next < slices.length && bytes < this.#pieceSize; next++) {
          piece.push(slices[next]);
          bytes += slices[next].length;
        }
        yield async () => {
          const { extent } = await this.#work.pool.run('sort', side, piece, shelfFor(this.#work, bytes));
          this.#work.scope.meter.add(bytes);
          return sides.map((_, each) => (each === side ? [extent] : []));
        };
      }
    }
  }

  async #join(slices: Slice[][], bytes: number): Promise<Extent[][]> {
    const { extents, dropped } = await this.#work.pool.run('join', slices, shelfFor(this.#work, bytes));
    this.#work.dropped += dropped;
    this.#work.scope.meter.add(bytes);
    for (const extent of extents) this.#work.store.correct(bytes / 2, extent);
    return extents.map((extent) => [extent]);
  }
}
