import { badOption, quote } from '../errors.js';
import { type Decimal, type Numeric, parseDecimal, toDecimal } from './number.js';

export interface Tolerance {
  amount: Decimal;
}

/** Numbers further apart in scale than this many digits are not subtracted; they differ. */
const MAX_SPAN = 10_000;

export function parseTolerance(column: string, given: unknown): Tolerance {
  const amount = parseDecimal(String(given));
  if (amount && !amount.negative) return { amount };
  throw badOption(`the tolerance of ${quote(column)} cannot be ${quote(String(given))}. Give a number such as 0.01.`);
}

/** Inclusive, and in decimal arithmetic: 0.3 and 0.4 are within 0.1. */
export function withinTolerance(a: Numeric, b: Numeric, { amount }: Tolerance): boolean {
  const x = toDecimal(a);
  const y = toDecimal(b);
  if (!x || !y) return false;
  const scale = Math.min(...[x, y, amount].map(({ exponent, digits }) => exponent - digits.length));
  if (Math.max(x.exponent, y.exponent, amount.exponent) - scale > MAX_SPAN) return false;
  const distance = scaled(x, scale) - scaled(y, scale);
  return (distance < 0n ? -distance : distance) <= scaled(amount, scale);
}

/** The decimal in units of 10^scale. */
function scaled({ negative, digits, exponent }: Decimal, scale: number): bigint {
  const units = BigInt(digits.padEnd(exponent - scale, '0'));
  return negative ? -units : units;
}
