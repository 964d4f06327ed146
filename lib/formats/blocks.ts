import { LF } from '../batch/ascii.js';
import { Page, type Span } from '../batch/page.js';
import { MAX_ROW_BYTES, rowTooLarge } from '../limits.js';
import type { ByteSource } from './bytes.js';

/** Whole rows, the last one with its line end. Plain data. */
export interface Block extends Span {
  /** Holds, in place of rows, the start of one that is past the limit. */
  oversize: boolean;
}

/** Where a format's rows end. */
export interface Boundaries {
  newline: number;
  /** The end of the last whole row between `from`, where a row starts, and `to`. It is `from` if there is none. */
  lastRowEnd(bytes: Buffer, from: number, to: number): number;
}

const LINE_BOUNDARIES: Boundaries = {
  newline: LF,
  lastRowEnd: (bytes, from, to) => from + bytes.subarray(from, to).lastIndexOf(LF) + 1,
};

/** Cuts bytes into blocks that can be scanned apart from each other. */
export class BlockReader {
  readonly source: ByteSource;
  boundaries = LINE_BOUNDARIES;
  /** The length that blocks aim at. */
  size = 64 * 1024;
  /** The bytes that have been read and not taken. */
  page = Page.allocate();
  /** Where in the source `page` starts. */
  position = 0;
  /** After `poll` returns true, the end of the block on offer. */
  end = 0;
  /** Grows past `size` while a row does not fit. */
  #reach = 0;
  #oversize = false;
  readonly #free: Page[] = [];

  constructor(source: ByteSource) {
    this.source = source;
  }

  get isDone(): boolean {
    return (this.source.ended || this.#oversize) && this.page.length === 0;
  }

  /** Reads more into `page`, for a look at the start of the input. False if there is no more. */
  async extend(): Promise<boolean> {
    const had = this.page.length;
    if (had >= MAX_ROW_BYTES) throw rowTooLarge();
    // Past the size of any ordinary header the page doubles, or looking at it again and again would be quadratic.
    const least = had < 65_536 ? had + 1 : had * 2;
    for (this.#fill(had * 2 + 4096); this.page.length < least && !this.source.ended; this.#fill(had * 2 + 4096)) {
      await this.source.wait();
    }
    return this.page.length > had;
  }

  /** Drops the first bytes of `page`. */
  skip(count: number): void {
    this.page.bytes.copyWithin(0, count, this.page.length);
    this.page.length -= count;
    this.position += count;
  }

  async skipByteOrderMark(): Promise<void> {
    const mark = Buffer.from('\ufeff');
    const begins = () => mark.subarray(0, this.page.length).equals(this.page.used().subarray(0, mark.length));
    while (this.page.length < mark.length && begins() && (await this.extend()));
    if (this.page.length >= mark.length && begins()) this.skip(mark.length);
  }

  /** Reads what is at hand, and says whether a block is on offer. With `full`, only the last may be short. */
  poll(full = false): boolean {
    const { page, source, boundaries } = this;
    while (!this.isDone) {
      const reach = Math.max(this.size, this.#reach);
      this.#fill(reach);
      if (page.length >= reach) {
        this.end = boundaries.lastRowEnd(page.bytes, 0, reach);
        this.#oversize = this.end === 0 && reach >= MAX_ROW_BYTES;
        if (this.#oversize) this.end = page.length;
        if (this.end > 0) return true;
        this.#reach = Math.min(reach * 2, MAX_ROW_BYTES);
      } else if (source.ended) {
        if (page.length > 0 && page.bytes[page.length - 1] !== boundaries.newline) page.appendByte(boundaries.newline);
        this.end = page.length;
        return this.end > 0;
      } else {
        this.end = full || this.#reach > 0 ? 0 : boundaries.lastRowEnd(page.bytes, 0, page.length);
        return this.end > 0;
      }
    }
    return false;
  }

  /** Takes the block on offer, or its rows up to `end`. Give it back with `release`. */
  take(end = this.end): Block {
    const { page } = this;
    this.page = this.#free.pop() ?? Page.allocate(this.source.ended ? page.length - end : page.capacity);
    this.page.length = 0;
    this.page.appendBytes(page.bytes.subarray(end, page.length));
    this.#reach = 0;
    this.position += end;
    return { ...page.span(end), oversize: this.#oversize };
  }

  release(block: Block): void {
    this.#free.push(new Page(block));
  }

  /** Waits for the next block. Undefined at the end. */
  async next(full = false): Promise<Block | undefined> {
    while (!this.poll(full)) {
      if (this.isDone) return undefined;
      await this.source.wait();
    }
    return this.take();
  }

  #fill(length: number): void {
    const { page, source } = this;
    while (page.length < length && !source.ended && source.read(page, length - page.length) > 0);
  }
}
