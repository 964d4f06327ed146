import { Page } from '../batch/page.js';
import { locate } from '../errors.js';
import type { Block } from '../formats/blocks.js';
import { isText, type TextInput } from '../formats/input.js';
import { checkUnchanged, type OpenFile } from '../formats/reread.js';
import { type FileIndex, HASH_PARTS, INDEX_BYTES_PER_ROW } from '../sort/index-sieve.js';
import { DROPPED, KEPT } from '../sort/pairing.js';
import { grouped, joined, type Stretch, samplePairs } from '../sort/stretch.js';
import type { Extent } from '../spill/extent.js';
import type { Piece } from './loader.js';
import { inTurn, pieceSize, readPieces, shelfFor } from './pieces.js';
import type { Work } from './work.js';

// Shares of the memory budget.
const INDEX_SHARE = 0.45;
const WINDOW_SHARE = 0.5;
/** The right file is read once for each window. Past this many, partitioning on disk costs less. */
const MOST_WINDOWS = 4;
/** Smaller windows would save memory that nobody misses. */
const SMALL_WINDOW = 32 * 2 ** 20;
const ROWS_PER_PAIRING = 2 ** 18;
const SAMPLE_FROM_STRETCHES = 16;
const LARGEST_FILE = 2 ** 31 - 2;

interface IndexedFile {
  file: OpenFile;
  stretches: Stretch[];
  cuts: Int32Array[];
}

/** Whether both inputs are plain files that the index sieve can take within the budget. */
export function fitsIndex({ inputs, plan, settings: { memory } }: Work): boolean {
  const sizes = inputs.map((input) => (isText(input) && input.blocks.source.file?.size) || Number.POSITIVE_INFINITY);
  if (!plan.sieve || sizes[0] > MOST_WINDOWS * WINDOW_SHARE * memory || Math.max(...sizes) > LARGEST_FILE) return false;
  return (
    inputs.reduce((rows, input, side) => rows + sizes[side] / usualRowLength(input as TextInput), 0) <= rowLimit(memory)
  );
}

function rowLimit(memory: number): number {
  return Math.floor((memory * INDEX_SHARE) / INDEX_BYTES_PER_ROW);
}

/** A guess from the bytes that have been read so far. */
function usualRowLength({ blocks: { page, boundaries } }: TextInput): number {
  const bytes = page.used().subarray(0, 65_536);
  let rows = 0;
  for (let at = bytes.indexOf(boundaries.newline); at >= 0; at = bytes.indexOf(boundaries.newline, at + 1)) rows++;
  return (bytes.length + 1) / Math.max(rows, 1);
}

/** Drives the index sieve over two files. */
export class IndexedSorting {
  readonly #work: Work;
  readonly #capacity: number;
  readonly #index: FileIndex;
  /** Holds the hash entries, and once the rows are paired, each window in turn. */
  readonly #arena: Page;
  #rows = 0;

  constructor(work: Work) {
    // A row takes at least two bytes. Memory that is never touched costs nothing.
    const bytes = work.inputs.reduce((sum, input) => sum + ((input as TextInput).blocks.source.size as number), 0);
    const capacity = Math.min(rowLimit(work.settings.memory), Math.ceil(bytes / 2) + 2);
    const column = () => new Int32Array(new SharedArrayBuffer(capacity * 4));
    this.#work = work;
    this.#capacity = capacity;
    this.#index = { partners: column(), starts: column(), lines: column() };
    this.#arena = Page.allocate(
      Math.max(
        capacity * 8,
        Math.min(bytes + 2, Math.ceil(work.settings.memory * WINDOW_SHARE) + work.settings.batchSize),
      ),
      true,
    );
  }

  /** Sorted runs for each side, less identical pairs. Rows of one key lie in them in input order. */
  async makeRuns(): Promise<Extent[][]> {
    const left = await this.#read(0);
    const right = await this.#read(1);
    try {
      // Where rows proved shorter than guessed, there is no index, and all are sorted.
      const isIndexed = this.#rows <= this.#capacity && (await this.#dropIdentical(left, right));
      this.#work.scope.meter.begin('sorting', left.file.size + right.file.size);
      return [await this.#sortKept(0, left, isIndexed), await this.#sortKept(1, right, isIndexed)];
    } finally {
      this.#checkFiles([left, right]);
    }
  }

  async #read(side: number): Promise<IndexedFile> {
    const { pool, inputs } = this.#work;
    const { blocks } = inputs[side] as TextInput;
    const read: IndexedFile = { file: blocks.source.file as OpenFile, stretches: [], cuts: [] };
    let { position } = blocks;
    const start = (block: Piece, length: number) => pool.run('index', side, block as Block, blocks.position - length);
    await readPieces(this.#work, side, this.#work.settings.batchSize, start, ({ numbers, cuts }, firstLine, length) => {
      const firstRow = this.#rows;
      this.#rows += numbers.length / 4;
      if (this.#rows <= this.#capacity) this.#note(numbers, firstRow, firstLine, side);
      read.stretches.push({ position, length, firstRow, endRow: this.#rows, firstLine });
      read.cuts.push(cuts);
      position += length;
    });
    return read;
  }

  #note(numbers: Int32Array, firstRow: number, firstLine: number, side: number): void {
    const { starts, lines, partners } = this.#index;
    const count = numbers.length / 4;
    this.#entries().set(numbers.subarray(0, count * 2), firstRow * 2);
    starts.set(numbers.subarray(count * 2, count * 3), firstRow);
    for (let row = 0; row < count; row++) lines[firstRow + row] = firstLine + numbers[count * 3 + row];
    partners.fill(side === 0 ? DROPPED : KEPT, firstRow, firstRow + count);
  }

  #entries(): Int32Array {
    return new Int32Array(this.#arena.bytes.buffer, 0, this.#rows * 2);
  }

  async #pair(files: IndexedFile[]): Promise<void> {
    const stretches = files.map(({ stretches, cuts }) =>
      stretches.map(({ firstRow }, index) => ({ firstRow, cuts: cuts[index] })),
    );
    const hashed = { entries: this.#entries(), stretches };
    const tasks = Math.min(Math.ceil(this.#rows / ROWS_PER_PAIRING), HASH_PARTS);
    const partAt = (task: number) => Math.floor((task * HASH_PARTS) / tasks);
    await inTurn(this.#work, Array(tasks).keys(), (task) =>
      this.#work.pool.run('pair', this.#index, hashed, partAt(task), partAt(task + 1)),
    );
  }

  /** False, with nothing dropped, where a sample shows that too few pairs are identical for this to pay. */
  async #dropIdentical(left: IndexedFile, right: IndexedFile): Promise<boolean> {
    const work = this.#work;
    const { pool } = work;
    const index = this.#index;
    await this.#pair([left, right]);
    if (right.stretches.length >= SAMPLE_FROM_STRETCHES) {
      const pairs = samplePairs(index.starts, index.partners, left.stretches, right.stretches);
      if (!(await pool.run('dropFirst', index, [left.file, right.file], pairs))) return false;
      work.dropped++;
    }
    const windows = grouped(left.stretches, this.#windowSize(left.stretches));
    work.scope.meter.begin('matching', windows.length * right.file.size);
    for (const stretches of windows) {
      const stretch = joined(stretches);
      this.#arena.reserve(stretch.length);
      const window = { buffer: this.#arena.bytes.buffer, stretch };
      await inTurn(work, stretches, (stretch) => pool.run('fill', window, left.file, stretch));
      await inTurn(work, right.stretches, async (stretch) => {
        const dropped = await pool.run('drop', window, { index, file: right.file, stretch });
        work.dropped += dropped;
        work.scope.meter.add(stretch.length);
      });
    }
    return true;
  }

  #windowSize(stretches: Stretch[]): number {
    const { memory, batchSize } = this.#work.settings;
    const total = stretches.reduce((sum, { length }) => sum + length, 0);
    return Math.max(total / MOST_WINDOWS, Math.min(SMALL_WINDOW, memory * WINDOW_SHARE - batchSize));
  }

  #sortKept(side: number, { file, stretches }: IndexedFile, isIndexed: boolean): Promise<Extent[]> {
    const work = this.#work;
    return inTurn(work, grouped(stretches, pieceSize(work)).map(joined), async (stretch) => {
      const piece = { index: isIndexed ? this.#index : undefined, file, stretch };
      const { extent } = await work.pool.run('sort', side, piece, shelfFor(work, stretch.length));
      work.scope.meter.add(stretch.length);
      work.store.correct(stretch.length, extent);
      return { ...extent, firstLine: stretch.firstLine };
    });
  }

  #checkFiles(files: IndexedFile[]): void {
    const { scope, sides } = this.#work;
    scope.check();
    for (const [side, { file }] of files.entries()) {
      try {
        checkUnchanged(file);
      } catch (error) {
        throw locate(error, sides[side].place);
      }
    }
  }
}
