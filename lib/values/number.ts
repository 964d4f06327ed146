import { isLosslessNumber, LosslessNumber } from 'lossless-json';

export type Numeric = number | bigint | LosslessNumber;

/** The value 0.digits × 10^exponent. `digits` has no zero at either end, and is empty for zero. */
export interface Decimal {
  negative: boolean;
  digits: string;
  exponent: number;
}

const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/;
const MAX_EXPONENT = 1e9;
/** A double holds any decimal of this many digits. */
const SAFE_DIGITS = 15;
/** Longer integers stay text, as making a bigint takes more than linear time. */
const MAX_BIGINT_DIGITS = 1000;

export function isNumeric(value: unknown): value is Numeric {
  return typeof value === 'number' || typeof value === 'bigint' || isLosslessNumber(value);
}

/** Undefined for NaN, the infinities and any other text. */
export function parseDecimal(text: string): Decimal | undefined {
  const match = DECIMAL.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = '', power = '0'] = match;
  const all = whole + fraction;
  let start = 0;
  let end = all.length;
  while (all[start] === '0') start++;
  if (start === end) return { negative: false, digits: '', exponent: 0 };
  while (all[end - 1] === '0') end--;
  const exponent = whole.length - start + Number(power);
  if (Math.abs(exponent) > MAX_EXPONENT) return undefined;
  return { negative: sign === '-', digits: all.slice(start, end), exponent };
}

/** A double stands for the decimal that it prints as, so 0.1 is one tenth. */
export function toDecimal(value: Numeric): Decimal | undefined {
  return parseDecimal(String(value));
}

/** The one spelling of a decimal, as in -0.15e2. */
export function scientificText({ negative, digits, exponent }: Decimal): string {
  return digits === '' ? '0' : `${negative ? '-' : ''}0.${digits}e${exponent}`;
}

function sameDecimal(a: Decimal, b: Decimal | undefined): boolean {
  return a.digits === b?.digits && a.exponent === b.exponent && a.negative === b.negative;
}

/** Reads decimal text as a number where that is exact, else as a bigint or a LosslessNumber. */
export function parseNumber(text: string): Numeric | undefined {
  if (text.length <= SAFE_DIGITS && /^-?\d+(?:\.\d+)?$/.test(text)) return Number(text);
  const decimal = parseDecimal(text);
  if (!decimal) return undefined;
  const double = Number(text);
  const integer = /^[+-]?\d+$/.test(text);
  if (integer ? Number.isSafeInteger(double) : sameDecimal(decimal, toDecimal(double))) return double;
  if (integer && text.length <= MAX_BIGINT_DIGITS) return BigInt(text);
  const isJson = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE]|$)/.test(text);
  return new LosslessNumber(isJson ? text : scientificText(decimal));
}

/** Reads NaN and the infinities. Undefined for any other text. */
export function parseNonFinite(text: string): number | undefined {
  return /^(?:NaN|[+-]?Infinity)$/.test(text) ? Number(text) : undefined;
}

/** The decimal that a 32-bit float prints as, so that 0.1 is one tenth. */
export function shortestFloat(float: number): number {
  // All but the tiniest floats hold six digits, so a shorter spelling shows among those.
  for (let digits = Math.abs(float) < 1e-37 ? 1 : 6; digits <= 9; digits++) {
    const short = Number(float.toPrecision(digits));
    if (Math.fround(short) === float) return short;
  }
  return float;
}

export function equalNumbers(a: Numeric, b: Numeric): boolean {
  if (typeof a === 'number' && typeof b === 'number') return a === b || Object.is(a, b);
  const decimal = toDecimal(a);
  return decimal ? sameDecimal(decimal, toDecimal(b)) : String(a) === String(b);
}
