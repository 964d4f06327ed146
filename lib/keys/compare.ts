import type { Row } from '../batch/row.js';

/** Orders two encoded keys. As none is a prefix of another, the first's length is all that it needs. */
export function compareEncoded(a: DataView, aStart: number, length: number, b: DataView, bStart: number): number {
  for (let offset = 0; offset < length; offset += 4) {
    const x = a.getInt32(aStart + offset);
    const y = b.getInt32(bStart + offset);
    if (x === y) continue;
    if (offset + (Math.clz32(x ^ y) >> 3) >= length) return 0;
    return x >>> 0 < y >>> 0 ? -1 : 1;
  }
  return 0;
}

export function compareKeys(a: Row, b: Row): number {
  return compareEncoded(a.keys.view, a.keyStart, a.keyEnd - a.keyStart, b.keys.view, b.keyStart);
}

/** The four bytes of an encoded key from `at`, first byte highest, with zeros past its end. */
export function keyWord(keys: DataView, at: number, end: number): number {
  const left = end - at;
  if (left >= 4) return keys.getInt32(at);
  return left > 0 ? keys.getInt32(at) & ~(-1 >>> (left * 8)) : 0;
}

/** MurmurHash3 (x86, 32 bits) of an encoded key, as a signed integer. */
export function hashKey(keys: DataView, start: number, end: number, seed: number): number {
  let hash = seed;
  let at = start;
  for (; at + 4 <= end; at += 4) {
    hash ^= scramble(keys.getInt32(at, true));
    hash = (Math.imul((hash << 13) | (hash >>> 19), 5) + 0xe6546b64) | 0;
  }
  hash ^= scramble(keys.getInt32(at, true) & ((1 << ((end - at) * 8)) - 1)) ^ (end - start);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

function scramble(word: number): number {
  const mixed = Math.imul(word, 0xcc9e2d51);
  return Math.imul((mixed << 15) | (mixed >>> 17), 0x1b873593);
}
