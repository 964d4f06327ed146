import { Row } from '../batch/row.js';
import type { BlockReader } from '../formats/blocks.js';
import type { Scanner } from '../formats/scanner.js';
import { compareKeys } from '../keys/compare.js';

/** Looks at single rows of the block that a reader has on offer. */
export class Probe {
  readonly #row = new Row();

  constructor(
    readonly blocks: BlockReader,
    readonly scanner: Scanner,
  ) {}

  /** The row that ends at `end`, unless it is empty or bad. Valid until the next call. */
  rowBefore(end: number, low = 0): Row | undefined {
    const { page, boundaries } = this.blocks;
    this.scanner.open({ ...page.span(end), oversize: false }, boundaries.lastRowEnd(page.bytes, low, end - 1));
    return this.scanner.next(this.#row) ? this.#row : undefined;
  }

  /** About where the rows with keys above that of `limit` begin. */
  endOfKeysUpTo(limit: Row): number {
    const { page, boundaries } = this.blocks;
    let low = 0;
    for (let high = this.blocks.end; high - low > 1; ) {
      const middle = (low + high + 1) >>> 1;
      const end = boundaries.lastRowEnd(page.bytes, low, middle);
      if (end === low) break;
      const row = this.rowBefore(end, low);
      if (row && compareKeys(row, limit) > 0) high = end - 1;
      else low = end;
    }
    return low;
  }
}

/** Where to end the blocks that two sorted inputs have on offer, so that they cover about the same keys. */
export function alignBlocks(left: Probe, right: Probe): [number, number] {
  const ends: [number, number] = [left.blocks.end, right.blocks.end];
  const a = left.rowBefore(ends[0]);
  const b = right.rowBefore(ends[1]);
  if (!a || !b) return ends;
  const order = compareKeys(a, b);
  if (order < 0) ends[1] = right.endOfKeysUpTo(a);
  if (order > 0) ends[0] = left.endOfKeysUpTo(b);
  return ends;
}
