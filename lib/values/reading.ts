import { parseJson, toText } from './json.js';
import { type Kind, kindOf } from './kind.js';
import { isNumeric, parseNumber } from './number.js';
import { isInstant, Timestamp } from './timestamp.js';

export const VALUE_TYPES = ['text', 'number', 'boolean', 'date', 'timestamp'] as const;
export type ValueType = (typeof VALUE_TYPES)[number];

/** How one side's values of one column are read before they are compared or put in a key. Plain data. */
export interface Reading {
  type?: ValueType | 'nested';
  /** Set when any side is untyped: a text file cannot tell "" from null. */
  emptyIsNull: boolean;
  ignoreCase?: boolean;
}

/** Whether text is taken as it stands, so that its bytes can be compared without reading them. */
export function keepsText({ type = 'text', ignoreCase }: Reading): boolean {
  return type === 'text' && !ignoreCase;
}

/** The type that untyped text is read as when it meets a value of this kind. */
export function typeFor(kind: Kind): Reading['type'] {
  return kind === 'null' || kind === 'binary' ? 'text' : kind;
}

/** Returns null for a missing value. A value that does not parse as `type` comes back as text. */
export function readValue(value: unknown, reading: Reading, type = reading.type): unknown {
  if (value === null || value === undefined) return null;
  if (value === '') return reading.emptyIsNull || (type !== undefined && type !== 'text') ? null : '';
  const read = type === undefined ? value : (READERS[type](value) ?? toText(value));
  return reading.ignoreCase && typeof read === 'string' ? read.toUpperCase().toLowerCase() : read;
}

const TRUTHS = new Map([
  ...['true', 't', 'yes', 'y', '1'].map((word) => [word, true] as const),
  ...['false', 'f', 'no', 'n', '0'].map((word) => [word, false] as const),
]);

function readNumber(value: unknown): unknown {
  if (isNumeric(value)) return value;
  const text = toText(value);
  return parseNumber(text) ?? (/^(?:NaN|[+-]?Infinity)$/.test(text) ? Number(text) : undefined);
}

function readTimestamp(value: unknown): Timestamp | undefined {
  return isInstant(value) ? Timestamp.from(value) : Timestamp.parse(toText(value));
}

function readNested(value: unknown): unknown {
  try {
    const parsed = parseJson(toText(value));
    return kindOf(parsed) === 'nested' ? parsed : undefined;
  } catch {
    return undefined;
  }
}

const READERS: Record<NonNullable<Reading['type']>, (value: unknown) => unknown> = {
  text: toText,
  number: readNumber,
  boolean: (value) => TRUTHS.get(toText(value).toLowerCase()),
  date: (value) => readTimestamp(value)?.day(),
  timestamp: readTimestamp,
  nested: readNested,
};
