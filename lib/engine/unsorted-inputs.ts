import type { Cursor } from '../batch/row.js';
import { isText } from '../formats/input.js';
import { faultError } from '../formats/scanner.js';
import { mergeRuns } from '../sort/merge-runs.js';
import { type Extent, type Slice, sliceOf } from '../spill/extent.js';
import { piecesOf } from './pieces.js';
import type { Shelf } from './tasks.js';
import { knownSize, sizeOf, type Work } from './work.js';

const MOST_PARTITIONS = 1024;
/** A record is about this much longer than its row. */
const RECORD_GROWTH = 1.3;

/** Reads the inputs to their ends, and returns a cursor in key order for each. */
export async function sortInputs(work: Work): Promise<Cursor[]> {
  const { settings, store, scope, pool } = work;
  const runs = await new Sorting(work).makeRuns();
  void pool.close();
  const cursors: Cursor[] = [];
  for (const extents of runs) {
    const filled = extents.filter(({ cuts }) => cuts[cuts.length - 1] > 0).map((extent) => [extent]);
    cursors.push(await mergeRuns(filled, settings.memory / 4 / runs.length, store, scope));
  }
  return cursors;
}

class Sorting {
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
    this.#pieceSize = Math.ceil(Math.min(batchSize * 4, memory / 16 / threads));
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
    const runs: Promise<Extent[][]>[] = [];
    for (const start of this.#sieving ? this.#joins() : this.#wholeSorts()) {
      const run = start();
      run.catch(() => {});
      runs.push(run);
      await this.#work.scope.pause();
    }
    const made = await Promise.all(runs);
    return sides.map((side) => [...made.flatMap((extents) => extents[side] ?? []), ...this.#sorted[side]]);
  }

  /** Past this size, partitions would come out too large to join. */
  #fitsPartitions(bytes: number): boolean {
    return bytes * RECORD_GROWTH <= MOST_PARTITIONS * this.#joinLimit;
  }

  async #read(side: number): Promise<void> {
    const { inputs, sides, pool, store, scope } = this.#work;
    const input = inputs[side];
    let firstLine = isText(input) ? input.firstLine : 0;
    let inOrder = Promise.resolve();
    let failed = false;
    try {
      for await (const { piece, length, release } of piecesOf(this.#work, side, this.#pieceSize)) {
        if (failed) break;
        if (sizeOf(input) === undefined) pool.expect(length);
        this.#bytes += length;
        this.#sieving &&= this.#fitsPartitions(this.#bytes);
        const shelf = this.#shelf(length);
        const extents = (this.#sieving ? this.#partitioned : this.#sorted)[side];
        const result = this.#sieving
          ? pool.run('partition', side, piece, shelf, this.#partitions)
          : pool.run('sort', side, piece, shelf);
        result.then(release, () => {});
        inOrder = inOrder.then(async () => {
          const { extent, lines, names, fault } = await result;
          if (fault) throw faultError(fault, firstLine, sides[side].place);
          sides[side].see(names);
          store.correct(length, extent);
          extents.push({ ...extent, firstLine });
          firstLine += lines;
        });
        inOrder.catch(() => {
          failed = true;
        });
        await scope.pause();
      }
    } finally {
      // A fault in an earlier piece comes before a failure to read a later one.
      await inOrder;
    }
  }

  #shelf(bytes: number): Shelf {
    const { store } = this.#work;
    const toDisk = store.placeFor(bytes) !== undefined;
    return { file: store.file, toDisk };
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
          const { extent } = await this.#work.pool.run('sort', side, piece, this.#shelf(bytes));
          return sides.map((_, each) => (each === side ? [extent] : []));
        };
      }
    }
  }

  async #join(slices: Slice[][], bytes: number): Promise<Extent[][]> {
    const { extents, dropped } = await this.#work.pool.run('join', slices, this.#shelf(bytes));
    this.#work.dropped += dropped;
    for (const extent of extents) this.#work.store.correct(bytes / 2, extent);
    return extents.map((extent) => [extent]);
  }
}
