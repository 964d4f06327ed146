import { Page } from '../batch/page.js';
import { appendRecord, RecordCursor } from '../batch/records.js';
import { END, ROW, type Row, type Step } from '../batch/row.js';
import type { Meter } from '../progress.js';
import { type Extent, loadSlice, sliceOf, storeExtent } from '../spill/extent.js';
import type { SpillFile } from '../spill/file.js';
import type { Store } from '../spill/store.js';

/** Stored records, in order. */
export type Run = Extent[];

/** A run is read back a section at a time, so this is about the memory that a reader needs. */
const SECTION_BYTES = 8 * 1024;
/** Short extents come by the thousand. Those from this length are few, and their sections are so many times longer. */
const LONG_FROM = 2 ** 19;
const LONG_FACTOR = 4;

/** Gathers records into one extent. */
export class ExtentBuilder {
  readonly page = Page.allocate();
  #cuts = [0];
  #nextCut = SECTION_BYTES;

  add(row: Row): void {
    const { page } = this;
    if (page.length >= this.#nextCut) {
      this.#cuts.push(page.length);
      this.#nextCut = page.length + SECTION_BYTES;
    }
    appendRecord(row, page);
  }

  /** Stores what has been added, and starts afresh. */
  build(file: SpillFile | undefined): Extent {
    const { page } = this;
    const cuts = this.#cuts.filter((_, cut) => page.length < LONG_FROM || cut % LONG_FACTOR === 0);
    const extent = storeExtent(page, Int32Array.from([...cuts, page.length]), file);
    this.clear();
    return extent;
  }

  clear(): void {
    this.page.length = 0;
    this.#cuts = [0];
    this.#nextCut = SECTION_BYTES;
  }
}

/** Writes a run of any length to disk. Only its last extent stays in memory. */
export class RunWriter {
  readonly #store: Store;
  readonly #extentBytes: number;
  readonly #builder = new ExtentBuilder();
  #run: Run = [];

  constructor(store: Store, extentBytes: number) {
    this.#store = store;
    this.#extentBytes = extentBytes;
  }

  add(row: Row): void {
    const builder = this.#builder;
    if (builder.page.length >= this.#extentBytes) this.#run.push(builder.build(this.#store.disk()));
    builder.add(row);
  }

  /** Returns the run, and starts afresh. A run that fits one extent needs no disk, unless `toDisk` is set. */
  finish(toDisk = false): Run {
    const run = [...this.#run, this.#builder.build(toDisk ? this.#store.disk() : undefined)];
    this.clear();
    return run;
  }

  clear(): void {
    this.#builder.clear();
    this.#run = [];
  }
}

export class RunCursor extends RecordCursor {
  readonly #run: Run;
  readonly #store: Pick<Store, 'file'>;
  readonly #meter: Meter | undefined;
  #loaded: Page | undefined;
  #extent = 0;
  #section = 0;

  constructor(run: Run, store: Pick<Store, 'file'>, meter?: Meter) {
    super();
    this.#meter = meter;
    this.#run = run;
    this.#store = store;
  }

  protected turnPage(): Step {
    const extent = this.#run[this.#extent];
    if (!extent) {
      this.#loaded = undefined;
      return END;
    }
    const { buffer, cuts, firstLine } = extent;
    if (buffer) {
      this.open(new Page({ buffer, length: 0 }), 0, cuts[cuts.length - 1], firstLine);
      this.#meter?.add(cuts[cuts.length - 1]);
    } else {
      const slice = sliceOf(extent, this.#section, ++this.#section);
      // Sections run a little over, and growing would double the page.
      this.#loaded ??= Page.allocate(slice.length + (cuts.length > 2 ? 2048 : 0));
      this.#loaded.length = 0;
      loadSlice(slice, this.#store.file, this.#loaded);
      this.open(this.#loaded, 0, slice.length, firstLine);
      this.#meter?.add(slice.length);
      if (this.#section < cuts.length - 1) return ROW;
    }
    this.#extent++;
    this.#section = 0;
    return ROW;
  }
}

export function bytesIn(extents: readonly Extent[]): number {
  return extents.reduce((sum, { cuts }) => sum + cuts[cuts.length - 1], 0);
}

/** The memory that a RunCursor needs for this run. */
export function readingCost(run: Run): number {
  let largest = 0;
  for (const { cuts, buffer } of run) {
    for (let cut = 1; cut < cuts.length && !buffer; cut++) largest = Math.max(largest, cuts[cut] - cuts[cut - 1]);
  }
  return largest + 1024;
}
