import type { Codec } from '../batch/pack.js';
import { Page, type Span } from '../batch/page.js';
import { readRecord } from '../batch/records.js';
import { Row } from '../batch/row.js';
import { RowTable, Scratch } from '../batch/table.js';
import type { Block } from '../formats/blocks.js';
import { createScanner } from '../formats/decoder.js';
import { type OpenFile, reread } from '../formats/reread.js';
import type { Fault, Scanner } from '../formats/scanner.js';
import { Comparer } from '../merge/comparer.js';
import { AdaptivePairTest } from '../merge/pair-test.js';
import { Side } from '../merge/side.js';
import { HashSieve } from '../sort/hash-sieve.js';
import { type FileIndex, type Hashed, IndexSieve, type Loaded, type Stretch } from '../sort/index-sieve.js';
import type { PairTest } from '../sort/pair-test.js';
import { RadixSorter } from '../sort/radix.js';
import { ExtentBuilder } from '../sort/run.js';
import { Lane, siftSorted } from '../sort/sorted-sieve.js';
import { type Extent, loadSlice, type Slice, storeExtent } from '../spill/extent.js';
import type { SpillFile } from '../spill/file.js';
import type { Plan } from './plan.js';

/** What scanning a block found out, besides its rows. */
export interface Scanned {
  lines: number;
  names: string[];
  fault?: Fault;
}

/** A block, and a page to fill with its records. */
export interface Order {
  block: Block;
  out: Span;
}

export type Filled = Scanned & { records: Span };
export type Stored = Scanned & { extent: Extent };
/** Rows of a file that has been read before. With an index, those that it has not dropped. */
export interface Revisit {
  file: OpenFile;
  stretch: Stretch;
  index?: FileIndex;
}

/** Rows to work on: text, records that have been stored, or rows to read again. */
export type Piece = Block | Slice[] | Revisit;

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
 * The pieces of work that can run on any thread. Arguments and results are plain data, and no task depends on
 * another's having run on the same thread.
 */
export class Tasks {
  readonly #sides: Side[];
  readonly #scanners: Scanner[] = [];
  readonly #test: PairTest;
  readonly #sieve: HashSieve;
  readonly #indexSieve: IndexSieve;
  readonly #sorter = new RadixSorter();
  readonly #builder = new ExtentBuilder();
  readonly #order = new Scratch();
  readonly #row = new Row();
  readonly #tables = [new RowTable(), new RowTable()];
  readonly #loaded = [Page.allocate(), Page.allocate()];

  constructor(plan: Plan, codec?: Codec) {
    this.#sides = plan.sides.map((side) => new Side(side, codec));
    const [left, right = left] = this.#sides;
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
    const { table, ...scanned } = this.#load(side, piece, 0, shelf.file);
    const order = this.#order.count(table.count);
    return { ...scanned, extent: this.#sortedRun(table, order, shelf) };
  }

  /** Makes an extent with a section for each partition. */
  partition(side: number, piece: Piece, shelf: Shelf, count: number): Stored {
    const { table, ...scanned } = this.#load(side, piece, 0, shelf.file);
    const out = this.#loaded[1];
    const cuts = this.#sieve.partition(table, count, out);
    return { ...scanned, extent: storeExtent(out, cuts, shelf.toDisk ? shelf.file : undefined) };
  }

  /** Takes all the rows of some partitions, and makes a sorted run for each side, less identical pairs. */
  join(sides: Slice[][], shelf: Shelf): { extents: Extent[]; dropped: number } {
    const [left, right] = this.#tables;
    for (const side of [0, 1]) this.#load(side, sides[side], side, shelf.file);
    const kept = this.#sieve.sift(left, right, this.#test);
    return {
      extents: kept.map((order, side) => this.#sortedRun(this.#tables[side], order, shelf)),
      dropped: left.count - kept[0].length,
    };
  }

  /** Describes the rows of a block that stood at `position` in its file. The numbers take the block's place. */
  index(side: number, block: Block, position: number): Scanned & { numbers: Int32Array; cuts: Int32Array } {
    const { table, ...scanned } = this.#load(side, block, 0, undefined);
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
    reread(file, position, new Uint8Array(buffer, position - stretch.position, length), this.#scanner(0).newline);
  }

  /** Drops the identical pairs between a window and a stretch of the right file, and returns their number. */
  drop({ buffer, stretch }: Window, right: Required<Revisit>): number {
    const left = this.#reopen(0, stretch, new Page({ buffer, length: stretch.length }));
    return this.#indexSieve.drop(right.index, left, this.#revisit(1, right), this.#test);
  }

  #scanner(side: number): Scanner {
    const { layout, key } = this.#sides[side];
    if (layout.kind === 'objects') throw new Error('Objects come as records, not as text.');
    this.#scanners[side] ??= createScanner(layout, key, this.#sides[side]);
    return this.#scanners[side];
  }

  #open(side: number, block: Block): Scanner {
    const scanner = this.#scanner(side);
    scanner.open(block);
    return scanner;
  }

  #reopen(side: number, stretch: Stretch, page: Page): Loaded {
    const scanner = this.#scanner(side);
    scanner.reopen(page);
    return { stretch, page, scanner };
  }

  #revisit(side: number, { file, stretch }: Revisit): Loaded {
    const [page] = this.#loaded;
    page.length = 0;
    page.reserve(stretch.length);
    page.length = stretch.length;
    reread(file, stretch.position, page.used(), this.#scanner(side).newline);
    return this.#reopen(side, stretch, page);
  }

  #lane(side: number, { block, out }: Order): Lane {
    return new Lane(this.#open(side, block), new Page(out));
  }

  /** Rows that are not scanned whole go in one of the two tables. */
  #load(side: number, piece: Piece, slot: number, file: SpillFile | undefined): Scanned & { table: RowTable } {
    const table = this.#tables[slot];
    table.count = 0;
    if ('stretch' in piece && piece.index) {
      this.#indexSieve.takeKept(piece.index, this.#revisit(side, piece), table);
    } else if (Array.isArray(piece)) {
      this.#loadRecords(piece, slot, file);
    } else {
      const scanner = 'stretch' in piece ? this.#revisit(side, piece).scanner : this.#open(side, piece);
      return { table: scanner.scan(), ...summary(scanner) };
    }
    return { table, lines: 0, names: [] };
  }

  #loadRecords(piece: Slice[], slot: number, file: SpillFile | undefined): void {
    const table = this.#tables[slot];
    const row = this.#row;
    const page = this.#loaded[slot];
    page.length = 0;
    page.reserve(piece.reduce((sum, { length }) => sum + length, 0));
    for (const slice of piece) {
      let at = page.length;
      loadSlice(slice, file, page);
      while (at < page.length) {
        at = readRecord(page, at, slice.firstLine, row);
        table.add(row);
      }
    }
  }

  #sortedRun(table: RowTable, order: Int32Array, { file, toDisk }: Shelf): Extent {
    this.#sorter.sort(table, order);
    for (let index = 0; index < order.length; index++) this.#builder.add(table.get(order[index], this.#row));
    return this.#builder.build(toDisk ? file : undefined);
  }
}

function summary(scanner: Scanner): Scanned {
  return { lines: scanner.line, names: scanner.newNames(), fault: scanner.fault };
}

function filled({ scanner, kept }: Lane): Filled {
  return { ...summary(scanner), records: kept.span() };
}

export type TaskName = keyof Tasks;

export function runTask(tasks: Tasks, name: TaskName, args: unknown[]): unknown {
  return Reflect.apply(tasks[name], tasks, args);
}
