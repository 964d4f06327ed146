import {
  type Decimal,
  isNumeric,
  parseDecimal,
  scientificText,
  shortestFloat,
  toDecimal,
} from '../../values/number.js';
import { type Reading, readValue } from '../../values/reading.js';
import { type ColumnType, Misfit } from '../column.js';

/** No zero at either end, so that it is the one spelling of its value. */
const PLAIN = /^(?:0|-?(?:[1-9]\d*|0(?=\.))(?:\.\d*[1-9])?)$/;
/** More than any database holds, and few enough to write out. */
const MAX_EXPONENT = 150_000;

export const ROUND_CURE = 'Set "round" (--round) to round it';

/** For integers and decimals. */
export function fitExact(value: unknown, type: ColumnType, reading: Reading, round: boolean): string {
  const { scale = type.kind === 'decimal' ? Number.POSITIVE_INFINITY : 0, wholeDigits, range } = type;
  const given = typeof value === 'number' ? String(value) : value;
  const hasPoint = (reading.decimal ?? 'point') === 'point';
  let plain = typeof given === 'string' && hasPoint && PLAIN.test(given) ? given : undefined;
  if (plain === undefined || fractionLength(plain) > scale) {
    const number = numberOf(value, reading);
    const decimal = toDecimal(number);
    if (!decimal && type.kind === 'decimal') return String(number);
    if (!decimal) throw new Misfit('it is not finite');
    if (Math.abs(decimal.exponent) > MAX_EXPONENT) throw new Misfit('it is out of range');
    plain = plainText(toScale(decimal, scale, round));
  }
  if (wholeDigits !== undefined && wholeLength(plain) > Math.max(wholeDigits, 0))
    throw new Misfit('it is out of range');
  if (range) {
    const whole = plain.length < 16 ? Number(plain) : BigInt(plain);
    if (whole < range[0] || whole > range[1]) throw new Misfit(`it is not from ${range[0]} to ${range[1]}`);
  }
  return plain;
}

/** A decimal fits a binary float that gives its digits back, when printed to as many. */
export function fitFloat(value: unknown, type: ColumnType, reading: Reading, round: boolean): string {
  const number = numberOf(value, reading);
  const given = toDecimal(number);
  if (!given) return String(number);
  const decimal = type.scale === undefined ? given : toScale(given, type.scale, round);
  if (decimal.digits === '') return '0';
  const double = Number(scientificText(decimal));
  const held = type.kind === 'float' ? Math.fround(double) : double;
  if (!Number.isFinite(held)) throw new Misfit('it is out of range');
  const shortest = type.kind === 'float' ? shortestFloat(held) : held;
  const gives = (text: string) => parseDecimal(text)?.digits === decimal.digits;
  if (round || gives(String(shortest)) || gives(String(held))) return String(shortest);
  if (gives(held.toPrecision(Math.min(decimal.digits.length, 100)))) return String(shortest);
  throw new Misfit(`it would become ${shortest}. ${ROUND_CURE}`);
}

function numberOf(value: unknown, reading: Reading) {
  const number = typeof value === 'boolean' ? Number(value) : readValue(value, reading, 'number');
  if (!isNumeric(number)) throw new Misfit('it is not a number');
  return number;
}

function fractionLength(plain: string): number {
  const point = plain.indexOf('.');
  return point < 0 ? 0 : plain.length - point - 1;
}

function wholeLength(plain: string): number {
  const start = plain[0] === '-' ? 1 : 0;
  const point = plain.indexOf('.');
  return plain[start] === '0' ? 0 : (point < 0 ? plain.length : point) - start;
}

/** Halves round away from zero, as they do in the databases. */
function toScale(decimal: Decimal, scale: number, round: boolean): Decimal {
  const { negative, digits, exponent } = decimal;
  const kept = exponent + scale;
  if (digits === '' || digits.length <= kept) return decimal;
  if (!round) {
    throw new Misfit(`${scale > 0 ? `it has more than ${scale} decimal places` : 'it has a fraction'}. ${ROUND_CURE}`);
  }
  const units = BigInt(digits.slice(0, Math.max(kept, 0))) + (digits[kept] >= '5' ? 1n : 0n);
  return parseDecimal(`${negative ? '-' : ''}${units}e${-scale}`) as Decimal;
}

function plainText({ negative, digits, exponent }: Decimal): string {
  const whole = exponent > 0 ? digits.slice(0, exponent).padEnd(exponent, '0') : '0';
  const fraction = exponent > 0 ? digits.slice(exponent) : '0'.repeat(-exponent) + digits;
  return `${negative ? '-' : ''}${whole}${fraction && `.${fraction}`}`;
}
