import type { Reading } from '../values/reading.js';

/**
 * What a column's values are, in any database. `padded` is text whose trailing spaces mean nothing, `any` takes each
 * value as it comes, and `other` is a type whose text only the server can read.
 */
export type ColumnKind =
  | 'text'
  | 'padded'
  | 'uuid'
  | 'inet6'
  | 'integer'
  | 'decimal'
  | 'float'
  | 'double'
  | 'boolean'
  | 'date'
  | 'timestamp'
  | 'time'
  | 'binary'
  | 'json'
  | 'any'
  | 'other';

/** What a column's type can hold. A limit that is not given does not apply. */
export interface ColumnType {
  kind: ColumnKind;
  /** The most characters. */
  length?: number;
  range?: readonly [least: bigint, most: bigint];
  /** The most digits before the decimal point. */
  wholeDigits?: number;
  /** The most digits after the point, in a number or in the seconds of a time. */
  scale?: number;
  /** The dialect's own way to spell a value, in place of that of its kind. */
  fit?: Fit;
  /** A last rule of the dialect's own: returns the text as the column will hold it, or throws a Misfit. */
  settle?(text: string): string;
}

export interface Column extends ColumnType {
  name: string;
  /** As the database spells it. */
  type: string;
  notNull?: boolean;
  /** The database computes it, so it is never written. */
  generated?: boolean;
  /** It can be inserted, but not updated. */
  fixed?: boolean;
  /** Its own `=` may take different texts for equal. */
  collates?: boolean;
  /** What assigns it its default, if it has one. */
  defaultSql?: string;
}

export interface TableName {
  schema: string;
  name: string;
}

export interface Table extends TableName {
  columns: Column[];
  primaryKey: string[];
  /** Why a write to it could not be undone, and the cure. */
  noRollback?: string;
  /** For each foreign key from the table to itself, whether a delete takes along the rows that refer to it. */
  selfReferences: { cascades: boolean }[];
  /** `load` cannot write to it as an INSERT would. */
  needsInsert?: boolean;
}

/** A value in the spelling in which it is sent to a database. */
export type Cell = string | null;

/** Spells a value that is not null, or throws a Misfit. */
export type Fit = (value: unknown, type: ColumnType, reading: Reading, round: boolean) => string;

/** A value that a column cannot hold. The message says why. */
export class Misfit extends Error {}

export function holdsInstants({ kind }: Column): boolean {
  return kind === 'timestamp' || kind === 'date';
}

export function integerRange(bits: number, unsigned = false): [bigint, bigint] {
  const count = 1n << BigInt(bits);
  return unsigned ? [0n, count - 1n] : [-count / 2n, count / 2n - 1n];
}

/** The kinds that another database or a file may hold as some other type, and what both sides are then read as. */
export const SHARED_TYPES: Partial<Record<ColumnKind, Reading['type']>> = {
  padded: 'padded',
  uuid: 'uuid',
  boolean: 'boolean',
  // Not 'date', which would hide the time of day in the other side's value.
  date: 'timestamp',
  timestamp: 'timestamp',
  json: 'nested',
};
