// Checks JSON in bytes that end in a newline, without making values. Each function passes one thing that starts
// at `at`, and returns the position after it, or INVALID.
import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
} from '../../batch/ascii.js';
import type { Page } from '../../batch/page.js';
import { firstByte, HIGHS, ONES } from '../../batch/words.js';
import { MAX_DEPTH, tooDeep } from '../../limits.js';

export const INVALID = -1;
const [TRUE, NULL, ALSE] = ['true', 'null', 'alse'].map((word) => Buffer.from(word).readInt32LE());

/** Stops at a newline, which ends the row. */
export function passSpace(bytes: Uint8Array, from: number): number {
  let at = from;
  for (let byte = bytes[at]; byte <= 0x20 && (byte === 0x20 || byte === 0x09 || byte === 0x0d); byte = bytes[at]) at++;
  return at;
}

export function passValue(page: Page, at: number, depth: number): number {
  const byte = page.bytes[at];
  if (byte === QUOTE) return passString(page, at);
  if (byte <= 0x39) return passNumber(page.bytes, at);
  if (byte === OPEN_BRACE || byte === OPEN_BRACKET) return passNested(page, at, depth + 1);
  const word = page.view.getInt32(at, true);
  if (word === TRUE || word === NULL) return at + 4;
  return byte === 0x66 && page.view.getInt32(at + 1, true) === ALSE ? at + 5 : INVALID;
}

function passString({ bytes, view }: Page, opening: number): number {
  for (let at = opening + 1; at !== INVALID; at = bytes[at] === BACKSLASH ? passEscape(bytes, at) : INVALID) {
    at = passPlainText(view, at);
    if (bytes[at] === QUOTE) return at + 1;
  }
  return INVALID;
}

/** Stops at the first quote, backslash or control character. */
export function passPlainText(view: DataView, from: number): number {
  for (let at = from | 0; ; at = (at + 4) | 0) {
    const word = view.getInt32(at, true);
    // Flipping one bit puts the quote right above the control characters.
    const found = (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - ONES)) & ~word & HIGHS;
    if (found !== 0) return (at + firstByte(found)) | 0;
  }
}

const SHORT_ESCAPES = byteSet('"\\/bfnrt');
const HEX_DIGITS = byteSet('0123456789abcdefABCDEF');

function byteSet(members: string): Uint8Array {
  const set = new Uint8Array(256);
  for (const byte of Buffer.from(members)) set[byte] = 1;
  return set;
}

function passEscape(bytes: Uint8Array, at: number): number {
  if (SHORT_ESCAPES[bytes[at + 1]]) return at + 2;
  if (bytes[at + 1] !== 0x75) return INVALID;
  for (let digit = at + 2; digit < at + 6; digit++) if (!HEX_DIGITS[bytes[digit]]) return INVALID;
  return at + 6;
}

function passNumber(bytes: Uint8Array, start: number): number {
  let at = bytes[start] === 0x2d ? start + 1 : start;
  at = bytes[at] === 0x30 ? at + 1 : passDigits(bytes, at);
  if (at !== INVALID && bytes[at] === 0x2e) at = passDigits(bytes, at + 1);
  if (at === INVALID || (bytes[at] | 0x20) !== 0x65) return at;
  return passDigits(bytes, bytes[at + 1] === 0x2b || bytes[at + 1] === 0x2d ? at + 2 : at + 1);
}

function passDigits(bytes: Uint8Array, start: number): number {
  let at = start;
  while ((bytes[at] - 0x30) >>> 0 <= 9) at++;
  return at === start ? INVALID : at;
}

/** Passes a member's name and its colon. */
export function passName(page: Page, start: number): number {
  const end = page.bytes[start] === QUOTE ? passString(page, start) : INVALID;
  if (end === INVALID) return INVALID;
  const colon = passSpace(page.bytes, end);
  return page.bytes[colon] === COLON ? colon + 1 : INVALID;
}

function passNested(page: Page, opening: number, depth: number): number {
  if (depth > MAX_DEPTH) throw tooDeep();
  const { bytes } = page;
  const closer = bytes[opening] === OPEN_BRACE ? CLOSE_BRACE : CLOSE_BRACKET;
  let at = passSpace(bytes, opening + 1);
  if (bytes[at] === closer) return at + 1;
  for (;;) {
    if (closer === CLOSE_BRACE) at = passName(page, at);
    if (at !== INVALID) at = passValue(page, passSpace(bytes, at), depth);
    if (at === INVALID) return INVALID;
    at = passSpace(bytes, at);
    if (bytes[at] !== COMMA) return bytes[at] === closer ? at + 1 : INVALID;
    at = passSpace(bytes, at + 1);
  }
}
