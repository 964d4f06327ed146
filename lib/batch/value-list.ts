// A list of values as UTF-8, several times as fast to write as JSON. Each value ends in a zero byte.
// Text stands as it is, and all else begins with a control character that says what it is.
import { Timestamp } from '../values/timestamp.js';
import { pack, unpack } from './pack.js';
import type { Page } from './page.js';

const NULL = 1;
const TRUE = 2;
const FALSE = 3;
const NUMBER = 4;
const DATE = 5;
const DAY = 6;
const PACKED = 7;
/** Up to this length a loop beats a native call. */
const SHORT_TEXT = 48;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the bytes that the list itself uses
const NEEDS_PACKING = /[\0-\x07\p{Cs}]/u;

/** A double is spelled as its two words, each in six digits of six bits. */
const double = new Float64Array(1);
const words = new Int32Array(double.buffer);
const DIGIT = 0x40;

/** Appends a value, which `readValues` gives back equal. Throws for one that `pack` refuses. */
export function appendValue(page: Page, value: unknown): void {
  page.reserve(SHORT_TEXT + 1);
  if (typeof value === 'string') {
    if (!appendText(page, value)) appendPacked(page, value);
  } else if (typeof value === 'number') appendDouble(page, NUMBER, value);
  else if (value === null) page.bytes[page.length++] = NULL;
  else if (typeof value === 'boolean') page.bytes[page.length++] = value ? TRUE : FALSE;
  else if (value instanceof Date) appendDouble(page, DATE, value.getTime());
  else if (value instanceof Timestamp && value.isDay) appendDouble(page, DAY, value.epochMs);
  else appendPacked(page, value);
  page.appendByte(0);
}

/** The values that were appended to make `text`. */
export function readValues(text: string): unknown[] {
  const values: unknown[] = [];
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf('\0', start);
    values.push(valueAt(text, start, end));
  }
  return values;
}

function valueAt(text: string, start: number, end: number): unknown {
  switch (text.charCodeAt(start)) {
    case NULL:
      return null;
    case TRUE:
      return true;
    case FALSE:
      return false;
    case NUMBER:
      return doubleAt(text, start + 1);
    case DATE:
      return new Date(doubleAt(text, start + 1));
    case DAY:
      return new Timestamp(doubleAt(text, start + 1), '', true);
    case PACKED:
      return unpack(text.slice(start + 1, end)).v;
    default:
      return text.slice(start, end);
  }
}

function appendText(page: Page, text: string): boolean {
  const { bytes, length } = page;
  const count = text.length;
  if (count <= SHORT_TEXT) {
    let at = 0;
    for (; at < count; at++) {
      const unit = text.charCodeAt(at);
      if (unit <= PACKED || unit >= 0x80) break;
      bytes[length + at] = unit;
    }
    if (at === count) {
      page.length = length + count;
      return true;
    }
  }
  if (NEEDS_PACKING.test(text)) return false;
  page.appendString(text);
  return true;
}

function appendPacked(page: Page, v: unknown): void {
  page.appendByte(PACKED);
  page.appendString(pack({ v }));
}

function appendDouble(page: Page, tag: number, value: number): void {
  const { bytes } = page;
  let at = page.length;
  bytes[at++] = tag;
  double[0] = value;
  for (let word = 0; word < 2; word++) {
    for (let shift = 0; shift < 32; shift += 6) bytes[at++] = DIGIT | ((words[word] >>> shift) & 0x3f);
  }
  page.length = at;
}

function doubleAt(text: string, start: number): number {
  words[0] = words[1] = 0;
  for (let word = 0, at = start; word < 2; word++) {
    for (let shift = 0; shift < 32; shift += 6) words[word] |= (text.charCodeAt(at++) & 0x3f) << shift;
  }
  return double[0];
}
