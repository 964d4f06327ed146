// The one encoding of key values. Encodings order as their values do, byte by byte, and none is a prefix of
// another, so the parts of a key can be joined and still compare one by one.
import type { Page } from '../batch/page.js';
import { type Fields, isPlainObject } from '../values/fields.js';
import { stringifyJson } from '../values/json.js';
import { kindOf } from '../values/kind.js';
import { type Numeric, toDecimal } from '../values/number.js';
import { type Instant, Timestamp } from '../values/timestamp.js';

const STOP = 0x00;
/** In text, the bytes 0 and 1 are written as ESCAPE and then one more than themselves. */
const ESCAPE = 0x01;
const NULL = 0x01;
const FALSE = 0x10;
const TRUE = 0x11;
const MINUS_INFINITY = 0x20;
const NEGATIVE = 0x21;
const ZERO = 0x22;
const POSITIVE = 0x23;
const INFINITY = 0x24;
const NAN = 0x25;
const INSTANT = 0x30;
const TEXT = 0x40;
const BINARY = 0x50;
const ARRAY = 0x60;
const OBJECT = 0x61;
const INSTANCE = 0x62;
const SMALL_EXPONENT = 120;

export function encodeValue(out: Page, value: unknown): void {
  switch (kindOf(value)) {
    case 'text':
      encodeString(out, value as string);
      break;
    case 'number':
      encodeNumber(out, value as Numeric);
      break;
    case 'null':
      out.appendByte(NULL);
      break;
    case 'boolean':
      out.appendByte(value ? TRUE : FALSE);
      break;
    case 'timestamp': {
      const { epochMs, finerDigits } = Timestamp.from(value as Instant);
      out.appendByte(INSTANT);
      encodeNumber(out, epochMs);
      encodeString(out, finerDigits);
      break;
    }
    case 'binary':
      encodeBytes(out, BINARY, value as Uint8Array, 0, (value as Uint8Array).length);
      break;
    default:
      encodeNested(out, value);
  }
}

/** Encodes text that is already UTF-8. */
export function encodeText(out: Page, source: Page, start: number, end: number): void {
  const length = end - start;
  out.reserve(length + 2);
  const from = source.view;
  const to = out.view;
  const at = out.length + 1;
  let escapes = 0;
  for (let offset = 0; offset < length; offset = (offset + 4) | 0) {
    const word = from.getInt32((start + offset) | 0, true);
    escapes |= (word - 0x02020202) & ~word;
    to.setInt32((at + offset) | 0, word, true);
  }
  if ((escapes & 0x80808080) !== 0) {
    encodeBytes(out, TEXT, source.bytes, start, end);
    return;
  }
  to.setUint8(at - 1, TEXT);
  to.setUint8(at + length, STOP);
  out.length = at + length + 1;
}

function encodeBytes(out: Page, tag: number, source: Uint8Array, start: number, end: number): void {
  out.reserve((end - start) * 2 + 2);
  const { bytes } = out;
  let at = out.length;
  bytes[at++] = tag;
  for (let index = start; index < end; index++) {
    const byte = source[index];
    if (byte <= ESCAPE) bytes[at++] = ESCAPE;
    bytes[at++] = byte <= ESCAPE ? byte + 1 : byte;
  }
  bytes[at] = STOP;
  out.length = at + 1;
}

/** Writes UTF-8 itself: Buffer would turn all lone surrogates into one character, and is slower on short text. */
export function encodeString(out: Page, text: string): void {
  out.reserve(text.length * 3 + 2);
  const { bytes } = out;
  let at = out.length;
  bytes[at++] = TEXT;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (unit > ESCAPE && unit < 0x80) {
      bytes[at++] = unit;
    } else if (unit <= ESCAPE) {
      bytes[at++] = ESCAPE;
      bytes[at++] = unit + 1;
    } else {
      const point = text.codePointAt(index) as number;
      const tails = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
      bytes[at++] = (0xff80 >> tails) | (point >> (6 * tails));
      for (let tail = tails - 1; tail >= 0; tail--) bytes[at++] = 0x80 | ((point >> (6 * tail)) & 0x3f);
      if (tails === 3) index++;
    }
  }
  bytes[at] = STOP;
  out.length = at + 1;
}

/** Encodes a positive integer from its digits. Writes nothing for any other text. */
export function encodeDigits(out: Page, source: Uint8Array, start: number, end: number): void {
  const count = end - start;
  if (count > SMALL_EXPONENT || source[start] === 0x30) return;
  out.reserve(count + 3);
  const { bytes } = out;
  const at = out.length;
  for (let offset = 0; offset < count; offset++) {
    const digit = source[start + offset];
    if (digit < 0x30 || digit > 0x39) return;
    bytes[at + 2 + offset] = digit;
  }
  closeInteger(out, count);
}

/** Frames `count` digits that stand two bytes past the end of `out`. */
function closeInteger(out: Page, count: number): void {
  const { bytes, length: at } = out;
  let end = at + 2 + count;
  bytes[at] = POSITIVE;
  bytes[at + 1] = 0x80 + count;
  while (bytes[end - 1] === 0x30) end--;
  bytes[end] = STOP;
  out.length = end + 1;
}

/** A sign, an exponent and the digits. A negative number has the last two inverted. */
function encodeNumber(out: Page, value: Numeric): void {
  if (Number.isSafeInteger(value) && (value as number) > 0) {
    const digits = String(value);
    out.reserve(digits.length + 3);
    for (let index = 0; index < digits.length; index++) out.bytes[out.length + 2 + index] = digits.charCodeAt(index);
    closeInteger(out, digits.length);
    return;
  }
  const decimal = toDecimal(value);
  if (!decimal?.digits) {
    const double = Number(String(value));
    out.appendByte(double === 0 ? ZERO : double > 0 ? INFINITY : double < 0 ? MINUS_INFINITY : NAN);
    return;
  }
  const { negative, exponent, digits } = decimal;
  out.appendByte(negative ? NEGATIVE : POSITIVE);
  const body = out.length;
  out.reserve(digits.length + 6);
  if (Math.abs(exponent) <= SMALL_EXPONENT) {
    out.appendByte(0x80 + exponent);
  } else {
    out.appendByte(exponent < 0 ? 0x00 : 0xff);
    out.length = out.bytes.writeUInt32BE(2 ** 31 + exponent, out.length);
  }
  for (let index = 0; index < digits.length; index++) out.bytes[out.length++] = digits.charCodeAt(index);
  out.appendByte(STOP);
  if (negative) invert(out, body);
}

function encodeNested(out: Page, value: unknown): void {
  if (Array.isArray(value)) {
    out.appendByte(ARRAY);
    for (const item of value) encodeValue(out, item);
  } else if (isPlainObject(value)) {
    out.appendByte(OBJECT);
    for (const name of presentNames(value)) {
      encodeString(out, name);
      encodeValue(out, value[name]);
    }
  } else {
    out.appendByte(INSTANCE);
    encodeString(out, String(value));
    encodeString(out, stringifyJson({ value }));
  }
  out.appendByte(STOP);
}

function presentNames(value: Fields): string[] {
  return Object.keys(value)
    .filter((name) => kindOf(value[name]) !== 'null')
    .sort();
}

/** Reverses the order of the encoding that runs from `start` to the end. */
export function invert(out: Page, start: number): void {
  const { bytes, length } = out;
  for (let at = start; at < length; at++) bytes[at] = ~bytes[at];
}
