import { crc32 } from 'node:zlib';
import { Page } from '../batch/page.js';
import { appendSpill, readSpill, type SpillFile, spillFailure } from './file.js';

/** Bytes that were stored in one piece, in memory or on disk, and are read back by section. Plain data. */
export interface Extent {
  /** Undefined when the bytes are on disk. */
  buffer?: ArrayBufferLike;
  position: number;
  /** Section i runs from cuts[i] to cuts[i + 1]. */
  cuts: Int32Array;
  /** For bytes on disk, the CRC-32 of all before each cut. */
  sums?: Uint32Array;
  /** The lines of the records in it count from here. */
  firstLine: number;
}

/** Adjacent sections of an extent. Plain data. */
export interface Slice {
  buffer?: ArrayBufferLike;
  position: number;
  length: number;
  sumBefore: number;
  sumAfter: number;
  firstLine: number;
}

/** Copies the page to `file`, or without one to memory. */
export function storeExtent(page: Page, cuts: Int32Array, file: SpillFile | undefined): Extent {
  if (!file) {
    const copy = Page.allocate(page.length);
    copy.appendBytes(page.used());
    return { buffer: copy.bytes.buffer, position: 0, cuts, firstLine: 0 };
  }
  const sums = new Uint32Array(cuts.length);
  for (let cut = 1; cut < cuts.length; cut++) {
    sums[cut] = checksum(page.bytes.subarray(cuts[cut - 1], cuts[cut]), sums[cut - 1]);
  }
  return { position: appendSpill(file, page.used()), cuts, sums, firstLine: 0 };
}

export function sliceOf({ buffer, position, cuts, sums, firstLine }: Extent, from = 0, to = cuts.length - 1): Slice {
  const length = cuts[to] - cuts[from];
  return {
    buffer,
    position: position + cuts[from],
    length,
    sumBefore: sums?.[from] ?? 0,
    sumAfter: sums?.[to] ?? 0,
    firstLine,
  };
}

/** Appends the slice to `page`. Bytes from disk are checked against their checksum. */
export function loadSlice(slice: Slice, file: SpillFile | undefined, page: Page): void {
  const { buffer, position, length } = slice;
  if (buffer) {
    page.appendBytes(new Uint8Array(buffer, position, length));
    return;
  }
  const source = file as SpillFile;
  page.reserve(length);
  const bytes = page.bytes.subarray(page.length, page.length + length);
  readSpill(source, position, bytes);
  if (checksum(bytes, slice.sumBefore) !== slice.sumAfter) {
    throw spillFailure(source.dir, 'read', new Error('it no longer holds what was written'));
  }
  page.length += length;
}

function checksum(bytes: Uint8Array, before: number): number {
  return bytes.length === 0 ? before : crc32(bytes, before);
}
