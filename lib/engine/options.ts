import type { Codec } from '../batch/pack.js';
import type { KeySpec } from '../keys/spec.js';
import type { ValueType } from '../values/reading.js';

/** Bytes, or text such as `256MB`. */
export type Size = number | string;

/** How rows are keyed, and what the work may use. */
export interface EngineOptions {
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
  /** How far apart the numbers of a column may be, and still be equal. */
  tolerance?: Readonly<Record<string, number | string>>;
}
