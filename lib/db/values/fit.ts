import { isPlainObject } from '../../values/fields.js';
import { stringifyJson, toText, tryJson } from '../../values/json.js';
import { kindOf, parseBytes } from '../../values/kind.js';
import { isNumeric, scientificText, toDecimal } from '../../values/number.js';
import { type Reading, readValue, unpad } from '../../values/reading.js';
import { type Cell, type Column, type ColumnKind, type ColumnType, type Fit, Misfit } from '../column.js';
import { fitExact, fitFloat } from './fit-number.js';
import { fitDate, fitTime, fitTimestamp } from './fit-time.js';

const FITS: Record<ColumnKind, Fit> = {
  text: fitText,
  padded: (value, type) => fitText(unpad(toText(value)), type),
  uuid: fitUuid,
  inet6: fitInet6,
  integer: fitExact,
  decimal: fitExact,
  float: fitFloat,
  double: fitFloat,
  boolean: fitBoolean,
  date: fitDate,
  timestamp: fitTimestamp,
  time: fitTime,
  binary: fitBinary,
  json: fitJson,
  any: fitAny,
  other: fitText,
};

export const fitOf = (type: ColumnType): Fit => type.fit ?? FITS[type.kind];

/** The kinds in which "" is a value of its own. In any other it is null. */
const HOLD_EMPTY = new Set<ColumnKind>(['text', 'padded', 'binary', 'json', 'any']);

/** Whether an empty cell of a text file is written as "", since the column cannot be null. */
export function takesOnlyEmpty({ kind, notNull }: Column): boolean {
  return notNull === true && (kind === 'text' || kind === 'padded' || kind === 'binary');
}

/**
 * Returns what spells a value for a column, and throws a Misfit if the column cannot hold it exactly.
 * Equal values get the same spelling, but for JSON, which is written as it came.
 */
export function fitter(column: Column, reading: Reading, round: boolean): (value: unknown) => Cell {
  const { kind, notNull, settle } = column;
  const spell = fitOf(column);
  const emptyIsNull = reading.emptyIsNull || !HOLD_EMPTY.has(kind);
  const isText = kind === 'text' || kind === 'padded';
  return (given) => {
    const isNull = reading.nulls && readValue(given, reading) === null;
    const value = reading.type === undefined ? given : readValue(given, { ...reading, ignoreCase: false });
    const isEmpty = value === '' || (reading.trim && !isText && typeof value === 'string' && value.trim() === '');
    if (value === null || value === undefined || (isEmpty && emptyIsNull) || isNull) {
      if (!notNull) return null;
      if (!(reading.emptyIsNull && takesOnlyEmpty(column))) throw new Misfit('it is NOT NULL');
      return spell('', column, reading, round);
    }
    const text = spell(value, column, reading, round);
    return settle ? settle(text) : text;
  };
}

/** Returns what gives one spelling to all the ways in which a database or a fitter may spell one value. */
export function speller({ name, type, kind }: Column): (value: unknown) => Cell {
  if (kind === 'json') return (value) => (value === null ? null : canonicalJson(value));
  const spell = fitter({ name, type, kind }, { emptyIsNull: false }, kind === 'float' || kind === 'double');
  return (value) => {
    try {
      return spell(value);
    } catch {
      // SQLite holds any value in any column.
      return toText(value);
    }
  };
}

function fitText(value: unknown, { length }: ColumnType): string {
  const text = toText(value);
  if (!text.isWellFormed()) throw new Misfit('it holds half of a surrogate pair');
  if (length !== undefined && text.length > length && (text.length > length * 2 || [...text].length > length)) {
    throw new Misfit(`it is longer than ${length} characters`);
  }
  return text;
}

function fitUuid(value: unknown, _type: ColumnType, reading: Reading): string {
  const text = readValue(value, reading, 'uuid') as string;
  if (!/^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/.test(text)) throw new Misfit('it is not a UUID');
  return text;
}

/** A URL spells each address in one way. */
function fitInet6(value: unknown): string {
  const url = `http://[${toText(value)}]`;
  if (!/^[\da-f:.]+$/i.test(toText(value)) || !URL.canParse(url)) throw new Misfit('it is not an IPv6 address');
  return new URL(url).hostname.slice(1, -1);
}

/** A boolean with a range is a small integer, as in MySQL. */
function fitBoolean(value: unknown, type: ColumnType, reading: Reading, round: boolean): string {
  const truth = readValue(value, reading, 'boolean');
  if (typeof truth === 'boolean') return truth ? '1' : '0';
  if (type.range && /^-?\d+$/.test(toText(value))) return fitExact(value, type, reading, round);
  throw new Misfit('it is neither true nor false');
}

function fitBinary(value: unknown): string {
  return toText(value instanceof Uint8Array ? value : (parseBytes(toText(value)) ?? Buffer.from(toText(value))));
}

/** Text is JSON text where it can be. Otherwise it is a string if it is typed, and an error if it is a file's. */
function fitJson(value: unknown, _type: ColumnType, { emptyIsNull }: Reading): string {
  if (typeof value === 'string' && tryJson(value) !== undefined) return value;
  if (typeof value === 'string' && emptyIsNull) throw new Misfit('it is not JSON');
  return stringifyJson(value);
}

/** The spelling shows the type: a number, bytes, or a JSON string. */
function fitAny(value: unknown): string {
  if (typeof value === 'boolean') return String(Number(value));
  return ['number', 'binary'].includes(kindOf(value)) ? toText(value) : JSON.stringify(toText(value));
}

/** Members are in order of their names, and numbers have one spelling. A member that is null is not a missing one. */
function canonicalJson(stored: unknown): string {
  const spell = (value: unknown): string => {
    if (Array.isArray(value)) return `[${value.map(spell)}]`;
    if (isPlainObject(value)) {
      const names = Object.keys(value).sort();
      return `{${names.map((name) => `${JSON.stringify(name)}:${spell(value[name])}`)}}`;
    }
    const decimal = isNumeric(value) && toDecimal(value);
    return decimal ? scientificText(decimal) : JSON.stringify(value);
  };
  const value = tryJson(toText(stored));
  return value === undefined ? toText(stored) : spell(value);
}
