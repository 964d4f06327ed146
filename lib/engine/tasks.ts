import type { Codec } from '../batch/pack.js';
import { Page, type Span } from '../batch/page.js';
import { appendRecord } from '../batch/records.js';
import { type Cursor, ROW, Row } from '../batch/row.js';
import { type RowTable, Scratch } from '../batch/table.js';
import type { Block } from '../formats/blocks.js';
import { type OpenFile, reread } from '../formats/reread.js';
import { AdaptivePairTest } from '../merge/adaptive-test.js';
import { Comparer } from '../merge/comparer.js';
import { Side } from '../merge/side.js';
import { HashSieve } from '../sort/hash-sieve.js';
import { type FileIndex, type Hashed, IndexSieve } from '../sort/index-sieve.js';
import { openRuns } from '../sort/merge-runs.js';
import type { PairTest } from '../sort/pair-test.js';
import { RadixSorter } from '../sort/radix.js';
import { ExtentBuilder, type Run } from '../sort/run.js';
import { Lane, siftSorted } from '../sort/sorted-sieve.js';
import type { Stretch } from '../sort/stretch.js';
import { type Extent, type Slice, storeExtent } from '../spill/extent.js';
import type { SpillFile } from '../spill/file.js';
import { Loader, type Piece, type Revisit, type Scanned, summary } from './loader.js';
import type { Plan } from './plan/plan.js';

/** A block, and a page to fill with its records. */
export interface Order {
  block: Block;
  out: Span;
}

export type Filled = Scanned & { records: Span };
export type Stored = Scanned & { extent: Extent };

/** A stretch of the left file, in shared memory. */
export interface Window {
  buffer: ArrayBufferLike;
  stretch: Stretch;
}

/** Where a task finds stored records, and whether its own result goes to disk. */
export interface Shelf {
  file: SpillFile | undefined;
  toDisk: boolean;
}

/**
 * The pieces of work that can run on any thread. Arguments and results are plain data, and only `mergeRuns`
 * depends on another task's having run on the same thread.
 */
export class Tasks {
  readonly #loaders: Loader[];
  readonly #test: PairTest;
  readonly #sieve: HashSieve;
  readonly #indexSieve: IndexSieve;
  readonly #sorter = new RadixSorter();
  readonly #builder = new ExtentBuilder();
  readonly #order = new Scratch();
  readonly #row = new Row();
  readonly #merges: Cursor[] = [];

  constructor(plan: Plan, codec?: Codec) {
    const sides = plan.sides.map((side) => new Side(side, codec));
    const [left, right = left] = sides;
    const text = Page.allocate();
    this.#loaders = sides.map((side) => new Loader(side, text));
    this.#test = new AdaptivePairTest(new Comparer(plan.comparison, left, right), plan.comparison.sameLayout);
    this.#indexSieve = new IndexSieve(plan.seed);
    this.#sieve = new HashSieve(plan.seed);
  }

  /** Turns a block into records. */
  scan(side: number, order: Order): Filled {
    const lane = this.#lane(side, order);
    lane.keepRest();
    return filled(lane);
  }

  /** Turns a block of each sorted side into records, less identical pairs. */
  sift(leftOrder: Order, rightOrder: Order): { sides: Filled[]; dropped: number } {
    const left = this.#lane(0, leftOrder);
    const right = this.#lane(1, rightOrder);
    const dropped = siftSorted(left, right, this.#test);
    return { sides: [filled(left), filled(right)], dropped };
  }

  /** Makes a sorted run. */
  sort(side: number, piece: Piece, shelf: Shelf): Stored {
    const { table, ...scanned } = this.#loaders[side].load(piece, shelf.file);
    const order = this.#order.count(table.count);
    return { ...scanned, extent: this.#sortedRun(table, order, shelf) };
  }

  /** Makes an extent with a section for each partition. */
  partition(side: number, piece: Piece, shelf: Shelf, count: number): Stored {
    const { table, ...scanned } = this.#loaders[side].load(piece, shelf.file);
    const out = this.#builder.page;
    const cuts = this.#sieve.partition(table, count, out);
    const extent = storeExtent(out, cuts, shelf.toDisk ? shelf.file : undefined);
    this.#builder.clear();
    return { ...scanned, extent };
  }

  /** Takes all the rows of some partitions, and makes a sorted run for each side, less identical pairs. */
  join(sides: Slice[][], shelf: Shelf): { extents: Extent[]; dropped: number } {
    const tables = sides.map((slices, side) => this.#loaders[side].load(slices, shelf.file).table);
    const kept = this.#sieve.sift(tables[0], tables[1], this.#test);
    return {
      extents: kept.map((order, side) => this.#sortedRun(tables[side], order, shelf)),
      dropped: tables[0].count - kept[0].length,
    };
  }

  /** Describes the rows of a block that stood at `position` in its file. The numbers take the block's place. */
  index(side: number, block: Block, position: number): Scanned & { numbers: Int32Array; cuts: Int32Array } {
    const { table, ...scanned } = this.#loaders[side].load(block);
    const length = table.count * 4;
    const numbers = length * 4 <= block.length ? new Int32Array(block.buffer, 0, length) : new Int32Array(length);
    return { ...scanned, numbers, cuts: this.#indexSieve.describe(table, position, numbers) };
  }

  /** Pairs the indexed rows whose hashes fall in some parts. */
  pair(index: FileIndex, hashed: Hashed, firstPart: number, endPart: number): void {
    this.#indexSieve.pair(index, hashed, firstPart, endPart);
  }

  /** Reads one stretch of a window into it. */
  fill({ buffer, stretch }: Window, file: OpenFile, { position, length }: Stretch): void {
    reread(
      file,
      position,
      new Uint8Array(buffer, position - stretch.position, length),
      this.#loaders[0].scanner.newline,
    );
  }

  /** Drops the identical pairs between a window and a stretch of the right file, and returns their number. */
  drop({ buffer, stretch }: Window, right: Required<Revisit>): number {
    const left = this.#loaders[0].reopen(stretch, new Page({ buffer, length: stretch.length }));
    return this.#indexSieve.drop(right.index, left, this.#loaders[1].revisit(right), this.#test);
  }

  /** Tries pairs of rows in turn, and drops the first that is identical. Returns whether one was. */
  dropFirst(index: FileIndex, files: OpenFile[], pairs: Stretch[][]): boolean {
    return pairs.some((pair) => {
      const [left, right] = pair.map((stretch, side) =>
        this.#loaders[side].revisit({ file: files[side], stretch }, Page.allocate()),
      );
      return this.#indexSieve.drop(index, left, right, this.#test) > 0;
    });
  }

  openRuns(side: number, runs: Run[], file: SpillFile | undefined): void {
    this.#merges[side] = openRuns(runs, { file });
  }

  /** Fills `out` with about `bytes` of the next records of the runs that are open on this thread. */
  mergeRuns(side: number, out: Span, bytes: number): Span {
    const merge = this.#merges[side];
    const page = new Page(out);
    while (page.length < bytes && merge.advance() === ROW) appendRecord(merge.row, page);
    return page.span();
  }

  #lane(side: number, { block, out }: Order): Lane {
    return new Lane(this.#loaders[side].open(block), new Page(out));
  }

  #sortedRun(table: RowTable, order: Int32Array, { file, toDisk }: Shelf): Extent {
    this.#sorter.sort(table, order);
    for (let index = 0; index < order.length; ) {
      for (const end = table.fetch(order, index); index < end; index++)
        this.#builder.add(table.get(order[index], this.#row));
    }
    return this.#builder.build(toDisk ? file : undefined);
  }
}

function filled({ scanner, kept }: Lane): Filled {
  return { ...summary(scanner), records: kept.span() };
}

export type TaskName = keyof Tasks;

export function runTask(tasks: Tasks, name: TaskName, args: unknown[]): unknown {
  return Reflect.apply(tasks[name], tasks, args);
}
