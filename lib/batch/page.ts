import { firstByte } from './words.js';

/** Bytes past a page's capacity, so that a loop may read or write a whole word at the end. */
const SLACK = 16;
/** Pages of this size reach other threads without a copy. Smaller ones are cheaper to copy than to share. */
const SHARED_FROM = 128 * 1024;
/** From this length one native call beats a loop. */
const NATIVE_FROM = 256;

/** The used part of a page, in a form that can be sent to a thread. */
export interface Span {
  buffer: ArrayBufferLike;
  length: number;
}

/** A growable run of bytes. Growing replaces `bytes` and `view`, and keeps offsets valid. */
export class Page {
  bytes: Buffer;
  view: DataView;
  capacity: number;
  length: number;

  constructor({ buffer, length }: Span) {
    this.bytes = Buffer.from(buffer);
    this.view = new DataView(buffer);
    this.capacity = buffer.byteLength - SLACK;
    this.length = length;
  }

  static allocate(capacity = 240, shared = capacity >= SHARED_FROM): Page {
    const size = capacity + SLACK;
    return new Page({ buffer: shared ? new SharedArrayBuffer(size) : new ArrayBuffer(size), length: 0 });
  }

  span(length = this.length): Span {
    return { buffer: this.bytes.buffer, length };
  }

  used(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  /** Makes room for `extra` more bytes. */
  reserve(extra: number): void {
    if (this.length + extra > this.capacity) this.#grow(Math.max(this.length + extra, this.capacity * 2));
  }

  #grow(capacity: number): void {
    const larger = Page.allocate(capacity, capacity >= SHARED_FROM || this.bytes.buffer instanceof SharedArrayBuffer);
    larger.appendBytes(this.used());
    ({ bytes: this.bytes, view: this.view, capacity: this.capacity } = larger);
  }

  appendByte(byte: number): void {
    this.reserve(1);
    this.bytes[this.length++] = byte;
  }

  appendBytes(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.reserve(bytes.length);
    // On shared memory `fill` is a plain memcpy, and ten times as fast as `set` or `copy`.
    this.bytes.fill(bytes, this.length, this.length + bytes.length);
    this.length += bytes.length;
  }

  appendString(text: string): void {
    this.reserve(text.length < 65_536 ? text.length * 3 : Buffer.byteLength(text));
    this.length += this.bytes.write(text, this.length);
  }

  /** Appends bytes that are valid UTF-8. */
  appendText(source: Page, start: number, end: number): void {
    this.reserve(end - start);
    this.length = copyText(source, start, end, this, this.length);
  }
}

// These move eight bytes at a time as doubles. That is exact for valid UTF-8, in which no eight bytes
// spell a little-endian NaN or -0.

/** Copies valid UTF-8 to `at`, where there must be room, and returns the end of the copy. */
export function copyText(source: Page, start: number, end: number, target: Page, at: number): number {
  const length = end - start;
  const from = source.view;
  const to = target.view;
  if (length < 8) {
    for (let offset = 0; offset < length; offset++) to.setUint8(at + offset, from.getUint8(start + offset));
  } else if (length < NATIVE_FROM) {
    const last = length - 8;
    for (let offset = 0; offset < last; offset += 8) {
      to.setFloat64(at + offset, from.getFloat64(start + offset, true), true);
    }
    to.setFloat64(at + last, from.getFloat64(start + last, true), true);
  } else {
    target.bytes.fill(source.bytes.subarray(start, end), at, at + length);
  }
  return at + length;
}

/** Whether two stretches of valid UTF-8 hold the same bytes. */
export function sameText(a: Page, aStart: number, b: Page, bStart: number, length: number): boolean {
  const x = a.view;
  const y = b.view;
  if (length < 4) return ((x.getInt32(aStart, true) ^ y.getInt32(bStart, true)) & ~(-1 << (length * 8))) === 0;
  if (length < 8) {
    const ends = x.getInt32(aStart + length - 4, true) ^ y.getInt32(bStart + length - 4, true);
    return (ends | (x.getInt32(aStart, true) ^ y.getInt32(bStart, true))) === 0;
  }
  if (length >= NATIVE_FROM) return a.bytes.compare(b.bytes, bStart, bStart + length, aStart, aStart + length) === 0;
  const last = length - 8;
  for (let offset = 0; offset < last; offset += 8) {
    if (x.getFloat64(aStart + offset, true) !== y.getFloat64(bStart + offset, true)) return false;
  }
  return x.getFloat64(aStart + last, true) === y.getFloat64(bStart + last, true);
}

/** How many bytes two stretches of valid UTF-8 have in common at their starts, up to `most`. */
export function commonLength(a: Page, aStart: number, b: Page, bStart: number, most: number): number {
  const x = a.view;
  const y = b.view;
  let length = 0;
  for (const last = most - 16; length <= last; length = (length + 16) | 0) {
    const left = (aStart + length) | 0;
    const right = (bStart + length) | 0;
    if (x.getFloat64(left, true) !== y.getFloat64(right, true)) break;
    if (x.getFloat64((left + 8) | 0, true) !== y.getFloat64((right + 8) | 0, true)) break;
  }
  for (; length < most; length = (length + 4) | 0) {
    const other = x.getInt32((aStart + length) | 0, true) ^ y.getInt32((bStart + length) | 0, true);
    if (other !== 0) return Math.min((length + firstByte(other)) | 0, most);
  }
  return Math.max(most, 0);
}
