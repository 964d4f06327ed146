import type { Codec } from '../../batch/pack.js';
import type { KeySpec } from '../../keys/spec.js';
import type { DateOrder } from '../../values/date-spelling.js';
import type { DecimalMark } from '../../values/number-spelling.js';
import type { ValueType } from '../../values/reading.js';
import type { Watcher } from '../watcher.js';

/** Bytes, or text such as `256MB`. */
type Size = number | string;

/** One value for all inputs, or values by the name of an input, as in `{ after: 'comma' }`. */
type PerInput<T> = T | Readonly<Record<string, T | undefined>>;

/** Ways of writing a value that make no difference, in keys and in compared columns. Rows go out unchanged. */
export interface SpellingOptions {
  /** Ignores white space around text. */
  trim?: boolean;
  ignoreCase?: boolean;
  /** Takes text in Unicode's composed form (NFC). */
  normalize?: boolean;
  /** Words that stand for null, such as `NA`. */
  null?: PerInput<readonly string[]>;
  /** The decimal mark in numbers such as `1,234`. By default, the one that the column's first rows show. */
  decimal?: PerInput<DecimalMark | '.' | ','>;
  /** The order in dates such as `02/11/2024`. By default, the one that the column's first rows show. */
  dateOrder?: PerInput<DateOrder>;
}

/** How rows are keyed, and what the work may use. */
export interface EngineOptions extends SpellingOptions {
  key?: KeySpec;
  /** The type that a column is read as, on every side. */
  type?: Readonly<Record<string, ValueType>>;
  /** A promise that the inputs are in key order. It is checked on every row, and memory stays constant. */
  sorted?: boolean;
  /** What sorting may use. Default `256MB`. */
  memory?: Size;
  /** The most threads to use, the caller's included. By default one for each core. */
  threads?: number;
  /** The bytes of input in one piece of work. Default `1MB`. */
  batchSize?: Size;
  tempDir?: string;
  /** Stores rows that hold more than plain data, such as instances of your own classes. */
  codec?: Codec;
  /** False compares every pair of rows value by value. The result is the same, only slower. */
  shortcuts?: boolean;
}

export interface MatchOptions extends EngineOptions {
  /** False makes a key with a null match nothing. */
  equalNull?: boolean;
}

export interface CompareOptions extends MatchOptions {
  /** What to do when a key repeats within one input. Default `error`, or `pair` without a key. */
  duplicates?: 'error' | 'first' | 'last' | 'pair';
  /** The only columns to compare. */
  compare?: readonly string[];
  ignore?: readonly string[];
  /** Leaves out the columns that only one side has. */
  sharedColumns?: boolean;
  /** How far apart the numbers of a column may be, and still be equal: `0.01`, or `1%` of the value before. */
  tolerance?: Readonly<Record<string, number | string>>;
  /** A `Report` to fill while the inputs are compared. */
  report?: { readonly watcher: Watcher };
}
