import { badOption, quote } from '../errors.js';
import { type Decimal, type Numeric, parseDecimal, toDecimal } from './number.js';

export interface Tolerance {
  amount: Decimal;
  /** The amount is a percentage of the first number. */
  relative: boolean;
}

/** Numbers further apart in scale than this many digits are not subtracted; they differ. */
const MAX_SPAN = 10_000;

export function parseTolerance(column: string, given: unknown): Tolerance {
  const text = String(given);
  const relative = text.endsWith('%');
  const amount = parseDecimal(relative ? text.slice(0, -1) : text);
  if (amount && !amount.negative) return { amount, relative };
  throw badOption(`the tolerance of ${quote(column)} cannot be ${quote(text)}. Give a number such as 0.01, or 1%.`);
}

/** Inclusive, and in decimal arithmetic: 0.3 and 0.4 are within 0.1. */
export function withinTolerance(a: Numeric, b: Numeric, tolerance: Tolerance): boolean {
  const x = toDecimal(a);
  const y = toDecimal(b);
  if (!x || !y || x.digits.length > MAX_SPAN) return false;
  const amount = tolerance.relative ? percentOf(x, tolerance.amount) : tolerance.amount;
  const scale = Math.min(...[x, y, amount].map(({ exponent, digits }) => exponent - digits.length));
  if (Math.max(x.exponent, y.exponent, amount.exponent) - scale > MAX_SPAN) return false;
  const distance = scaled(x, scale) - scaled(y, scale);
  return (distance < 0n ? -distance : distance) <= scaled(amount, scale);
}

function percentOf(whole: Decimal, percent: Decimal): Decimal {
  const product = BigInt(whole.digits) * BigInt(percent.digits);
  const scale = whole.exponent - whole.digits.length + percent.exponent - percent.digits.length - 2;
  return parseDecimal(`${product}e${scale}`) ?? { negative: false, digits: '', exponent: 0 };
}

/** The decimal in units of 10^scale. */
function scaled({ negative, digits, exponent }: Decimal, scale: number): bigint {
  const units = BigInt(digits.padEnd(exponent - scale, '0'));
  return negative ? -units : units;
}
