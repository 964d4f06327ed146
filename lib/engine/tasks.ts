import type { Codec } from '../batch/pack.js';
import { Page, type Span } from '../batch/page.js';
import { readRecord } from '../batch/records.js';
import { Row } from '../batch/row.js';
import { RowTable, Scratch } from '../batch/table.js';
import type { Block } from '../formats/blocks.js';
import { createScanner } from '../formats/decoder.js';
import type { Fault, Scanner } from '../formats/scanner.js';
import { Comparer } from '../merge/comparer.js';
import { Side } from '../merge/side.js';
import { HashSieve, type PairTest } from '../sort/hash-sieve.js';
import { RadixSorter } from '../sort/radix.js';
import { ExtentBuilder } from '../sort/run.js';
import { Lane, siftSorted } from '../sort/sorted-sieve.js';
import { type Extent, loadSlice, type Slice, storeExtent } from '../spill/extent.js';
import type { SpillFile } from '../spill/file.js';
import { pairTest } from './pair-test.js';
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
/** Rows to work on: text, or records that have been stored. */
export type Piece = Block | Slice[];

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
  readonly #plan: Plan;
  readonly #scanners: Scanner[] = [];
  readonly #identical: PairTest;
  readonly #sieve: HashSieve;
  readonly #sorter = new RadixSorter();
  readonly #builder = new ExtentBuilder();
  readonly #order = new Scratch();
  readonly #row = new Row();
  readonly #tables = [new RowTable(), new RowTable()];
  readonly #loaded = [Page.allocate(), Page.allocate()];

  constructor(plan: Plan, codec?: Codec) {
    const [left, right = left] = plan.sides.map((side) => new Side(side, codec));
    this.#plan = plan;
    this.#identical = pairTest(new Comparer(plan.comparison, left, right));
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
    const dropped = siftSorted(left, right, this.#identical, this.#plan.comparison.sameLayout);
    return { sides: [filled(left), filled(right)], dropped };
  }

  /** Makes a sorted run. */
  sort(side: number, piece: Piece, shelf: Shelf): Stored {
    const [table] = this.#tables;
    const scanned = this.#load(side, piece, 0, shelf);
    const order = this.#order.take(table.count);
    for (let index = 0; index < order.length; index++) order[index] = index;
    return { ...scanned, extent: this.#sortedRun(table, order, shelf) };
  }

  /** Makes an extent with a section for each partition. */
  partition(side: number, piece: Piece, shelf: Shelf, count: number): Stored {
    const scanned = this.#load(side, piece, 0, shelf);
    const out = this.#loaded[1];
    const cuts = this.#sieve.partition(this.#tables[0], count, out);
    return { ...scanned, extent: storeExtent(out, cuts, shelf.toDisk ? shelf.file : undefined) };
  }

  /** Takes all the rows of some partitions, and makes a sorted run for each side, less identical pairs. */
  join(sides: Slice[][], shelf: Shelf): { extents: Extent[]; dropped: number } {
    const [left, right] = this.#tables;
    for (const side of [0, 1]) this.#load(side, sides[side], side, shelf);
    const kept = this.#sieve.sift(left, right, this.#identical);
    return {
      extents: kept.map((order, side) => this.#sortedRun(this.#tables[side], order, shelf)),
      dropped: left.count - kept[0].length,
    };
  }

  #open(side: number, block: Block): Scanner {
    const { layout, key } = this.#plan.sides[side];
    if (layout.kind === 'objects') throw new Error('Objects come as records, not as text.');
    this.#scanners[side] ??= createScanner(layout, key);
    this.#scanners[side].open(block);
    return this.#scanners[side];
  }

  #lane(side: number, { block, out }: Order): Lane {
    return new Lane(this.#open(side, block), new Page(out));
  }

  #load(side: number, piece: Piece, slot: number, { file }: Shelf): Scanned {
    const table = this.#tables[slot];
    const row = this.#row;
    table.count = 0;
    if (!Array.isArray(piece)) {
      const scanner = this.#open(side, piece);
      while (scanner.next(row)) table.add(row);
      return summary(scanner);
    }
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
    return { lines: 0, names: [] };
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
