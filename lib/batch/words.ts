// Scanners test four bytes at a time: `(x - ONES) & ~x & HIGHS` has its lowest bit in the first zero byte of x.
export const ONES = 0x01010101;
/** 0x80808080 */
export const HIGHS = -0x7f7f7f80;

/** Which byte of a little-endian word holds its lowest bit. */
export function firstByte(found: number): number {
  return (31 - Math.clz32(found & -found)) >> 3;
}
