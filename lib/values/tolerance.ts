import { badOption, quote } from '../errors.js';
import { type Decimal, type Numeric, parseDecimal, parseNumber, toDecimal } from './number.js';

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
  const scale = commonScale(x, y, amount);
  if (scale === undefined) return false;
  const distance = scaled(x, scale) - scaled(y, scale);
  return (distance < 0n ? -distance : distance) <= scaled(amount, scale);
}

/** Exact. Undefined where either is not finite, or their scales are too far apart. */
export function subtract(a: Numeric, b: Numeric): Numeric | undefined {
  const x = toDecimal(a);
  const y = toDecimal(b);
  const scale = x && y && commonScale(x, y);
  return x && y && scale !== undefined ? parseNumber(`${scaled(x, scale) - scaled(y, scale)}e${scale}`) : undefined;
}

/** The power of ten of which each is a whole multiple. */
function commonScale(...decimals: Decimal[]): number | undefined {
  const scale = Math.min(...decimals.map(({ exponent, digits }) => exponent - digits.length));
  return decimals.every(({ exponent }) => exponent - scale <= MAX_SPAN) ? scale : undefined;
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
