import { type Conventions, readSpelledDate, readSpelledNumber } from './conventions.js';
import { toText, tryJson } from './json.js';
import { type Kind, kindOf } from './kind.js';
import { isNumeric, parseNonFinite } from './number.js';
import { isInstant, Timestamp } from './timestamp.js';

export const VALUE_TYPES = ['text', 'number', 'boolean', 'date', 'timestamp'] as const;
export type ValueType = (typeof VALUE_TYPES)[number];

/** Which ways of writing a value make no difference to it. */
export interface Spelling extends Conventions {
  trim?: boolean;
  ignoreCase?: boolean;
  normalize?: boolean;
  /** Words that stand for null, as `foldText` gives them. */
  nulls?: readonly string[];
}

/** How one side's values of one column are read before they are compared or put in a key. Plain data. */
export interface Reading extends Spelling {
  type?: ValueType | 'nested' | 'padded' | 'uuid';
  /** Set when any side is untyped: a text file cannot tell "" from null. */
  emptyIsNull: boolean;
}

/** Whether text is taken as it stands, so that its bytes can be compared without reading them. */
export function keepsText({ type = 'text', trim, ignoreCase, normalize, nulls }: Reading): boolean {
  return type === 'text' && !trim && !ignoreCase && !normalize && !nulls;
}

/** Whether values of the type are written by conventions that differ between countries. */
export function hasSpellings(type: Reading['type']): boolean {
  return type === 'number' || type === 'date' || type === 'timestamp';
}

/** Whether a run of digits, read as a number, is always that integer. */
export function keepsDigits({ nulls }: Reading): boolean {
  return !nulls?.some((word) => /^\d+$/.test(word));
}

/** The one form of all the texts that are the same under `spelling`. */
export function foldText(given: string, { trim, ignoreCase, normalize }: Spelling): string {
  const trimmed = trim ? given.trim() : given;
  const text = normalize ? trimmed.normalize() : trimmed;
  return ignoreCase ? text.toUpperCase().toLowerCase() : text;
}

/** Without the spaces that pad a CHAR. */
export function unpad(text: string): string {
  return text.endsWith(' ') ? text.replace(/(?<! ) +$/, '') : text;
}

/** The type that untyped text is read as when it meets a value of this kind. */
export function typeFor(kind: Kind): Reading['type'] {
  return kind === 'null' || kind === 'binary' ? 'text' : kind;
}

/**
 * Returns null for a missing value. A value that does not parse as `type` comes back as text.
 * Throws an AmbiguousValue for one that parses in two ways.
 */
export function readValue(given: unknown, reading: Reading, type = reading.type): unknown {
  if (given === null || given === undefined) return null;
  const value = reading.trim && typeof given === 'string' ? given.trim() : given;
  if (reading.nulls && standsForNull(value, reading)) return null;
  if (value === '')
    return reading.emptyIsNull || (type !== undefined && type !== 'text' && type !== 'padded') ? null : '';
  const parsed = type === undefined ? value : READERS[type](value, reading);
  const read = parsed === undefined ? toText(value) : parsed;
  return typeof read === 'string' ? foldText(read, reading) : read;
}

function standsForNull(value: unknown, reading: Reading): boolean | undefined {
  return (typeof value === 'string' || isNumeric(value)) && reading.nulls?.includes(foldText(String(value), reading));
}

const UUID = /^\{?([\da-f]{8})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{12})\}?$/i;

const TRUTHS = new Map([
  ...['true', 't', 'yes', 'y', '1'].map((word) => [word, true] as const),
  ...['false', 'f', 'no', 'n', '0'].map((word) => [word, false] as const),
]);

function readNumber(value: unknown, reading: Reading): unknown {
  if (isNumeric(value)) return value;
  const text = toText(value);
  return readSpelledNumber(text, reading) ?? parseNonFinite(text);
}

function readTimestamp(value: unknown, reading: Reading): Timestamp | undefined {
  return isInstant(value) ? Timestamp.from(value) : readSpelledDate(toText(value), reading);
}

function readNested(value: unknown): unknown {
  const parsed = tryJson(toText(value));
  return kindOf(parsed) === 'nested' ? parsed : undefined;
}

const READERS: Record<NonNullable<Reading['type']>, (value: unknown, reading: Reading) => unknown> = {
  text: toText,
  number: readNumber,
  boolean: (value) => TRUTHS.get(toText(value).toLowerCase()),
  date: (value, reading) => readTimestamp(value, reading)?.day(),
  timestamp: readTimestamp,
  nested: readNested,
  padded: (value, { emptyIsNull }) => unpad(toText(value)) || (emptyIsNull ? null : ''),
  uuid: (value) => UUID.exec(toText(value))?.slice(1).join('-').toLowerCase(),
};
