import type { ParquetParsers, SchemaElement } from 'hyparquet';
import { DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { RowdiffError } from '../../errors.js';
import { parseJson } from '../../values/json.js';
import { type Numeric, parseNumber, shortestFloat } from '../../values/number.js';
import { DAY_MS, LAST_MS, Timestamp } from '../../values/timestamp.js';

const UNIT_DIGITS = { MILLIS: 3, MICROS: 6, NANOS: 9 };
/** hyparquet refuses BSON, and its GeoJSON would lose what tells some shapes apart. */
const BINARY_TYPES = [undefined, 'BSON', 'GEOMETRY', 'GEOGRAPHY'];
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** hyparquet's own parsers round to a millisecond or a double, and replace bad text. */
export const EXACT_PARSERS: ParquetParsers = {
  ...DEFAULT_PARSERS,
  timestampFromMilliseconds: (count) => instant(count, 0),
  timestampFromMicroseconds: (count) => instant(count, 3),
  timestampFromNanoseconds: (count) => instant(count, 6),
  dateFromDays: (days) =>
    Math.abs(days) * DAY_MS > LAST_MS ? endless(days, 2 ** 31 - 1) : new Timestamp(days * DAY_MS, '', true),
  stringFromBytes: (bytes) => bytes && utf8.decode(bytes),
  jsonFromBytes: (bytes) => bytes && parseJson(utf8.decode(bytes)),
};

/** `count` is in units of which a millisecond has 10^`digits`. */
function instant(count: bigint, digits: number): Date | Timestamp | string {
  const perMs = digits === 0 ? 1n : digits === 3 ? 1000n : 1_000_000n;
  const finer = ((count % perMs) + perMs) % perMs;
  const epochMs = Number((count - finer) / perMs);
  if (Math.abs(epochMs) > LAST_MS) return endless(Number(count), 2 ** 63);
  return finer === 0n ? new Date(epochMs) : new Timestamp(epochMs, fractionDigits(finer, digits));
}

/** The digits after the point in `units` / 10^`digits`, with no zero at the end. */
function fractionDigits(units: number | bigint, digits: number): string {
  return String(units).padStart(digits, '0').replace(/0+$/, '');
}

/** DuckDB and PostgreSQL store their infinite dates as the `largest` number of the type. */
function endless(count: number, largest: number): string {
  if (Math.abs(count) >= largest) return count > 0 ? 'infinity' : '-infinity';
  throw new RowdiffError('OVER_LIMIT', 'a date is more than 270,000 years from 1970. Export its column as text.');
}

export interface LeafReading {
  /** The column as hyparquet is to see it. */
  element: SchemaElement;
  /** Finishes a value that is not null. */
  finish?(value: never): unknown;
}

/** How to get the exact values of a column that has no children. */
export function leafReading(element: SchemaElement): LeafReading {
  const { type, converted_type: converted, logical_type: logical } = element;
  const raw = { ...element, converted_type: undefined, logical_type: undefined };
  if (converted === 'DECIMAL' || logical?.type === 'DECIMAL') {
    const scale = logical?.type === 'DECIMAL' ? logical.scale : (element.scale ?? 0);
    return { element: raw, finish: (unscaled: number | bigint | Uint8Array) => decimal(unscaled, scale) };
  }
  if (logical?.type === 'TIME' || converted === 'TIME_MILLIS' || converted === 'TIME_MICROS') {
    const digits =
      UNIT_DIGITS[logical?.type === 'TIME' ? logical.unit : converted === 'TIME_MILLIS' ? 'MILLIS' : 'MICROS'];
    return { element, finish: (count: number | bigint) => timeOfDay(Number(count), digits) };
  }
  if (converted === 'INTERVAL') return { element: raw, finish: interval };
  if (converted === 'ENUM' || logical?.type === 'ENUM') return { element: { ...element, converted_type: 'UTF8' } };
  // hyparquet knows these two only by their older names.
  if (logical?.type === 'DATE' || logical?.type === 'JSON')
    return { element: { ...element, converted_type: logical.type } };
  if (type === 'INT64') return { element, finish: narrow };
  if (type === 'FLOAT') return { element, finish: shortestFloat };
  const isBinary = type?.endsWith('BYTE_ARRAY') && BINARY_TYPES.includes(converted ?? logical?.type);
  return isBinary ? { element: raw, finish: (bytes: Uint8Array) => Buffer.from(bytes) } : { element };
}

function narrow(value: unknown): unknown {
  const number = typeof value === 'bigint' && Number(value);
  return Number.isSafeInteger(number) ? number : value;
}

/** Bytes are big-endian. */
export function decimal(stored: number | bigint | Uint8Array, scale: number): Numeric {
  const unscaled =
    stored instanceof Uint8Array
      ? BigInt.asIntN(stored.length * 8, BigInt(`0x0${Buffer.from(stored).toString('hex')}`))
      : stored;
  // Both are exact as doubles, so the quotient is the double that prints as this decimal.
  if (Math.abs(Number(unscaled)) < 1e15 && scale <= 15) return Number(unscaled) / 10 ** scale;
  const digits = String(unscaled)
    .replace('-', '')
    .padStart(scale + 1, '0');
  const point = digits.length - scale;
  return parseNumber(
    `${unscaled < 0 ? '-' : ''}${digits.slice(0, point)}${scale > 0 ? '.' : ''}${digits.slice(point)}`,
  ) as Numeric;
}

function timeOfDay(count: number, digits: number): string {
  const fraction = count % 10 ** digits;
  const seconds = (count - fraction) / 10 ** digits;
  const clock = seconds === DAY_MS / 1000 ? '24:00:00' : new Date(seconds * 1000).toISOString().slice(11, 19);
  return fraction === 0 ? clock : `${clock}.${fractionDigits(fraction, digits)}`;
}

/** Months, days and milliseconds, as ISO 8601 spells a duration. */
function interval(stored: Uint8Array): string {
  const [months, days, ms] = [0, 4, 8].map((at) => Buffer.from(stored).readUInt32LE(at));
  return `P${months}M${days}DT${ms / 1000}S`;
}
