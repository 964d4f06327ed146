import type { Scope } from '../scope.js';
import type { Fields } from '../values/fields.js';
import type { Reading } from '../values/reading.js';
import type { BlockReader } from './blocks.js';
import type { DelimitedLayout } from './delimited/cells.js';

/** What the bytes of a row mean. Plain data. Under `objects`, a row has bytes only once it is packed. */
export type Layout = DelimitedLayout | { kind: 'ndjson'; ofItems?: true } | ObjectLayout;

interface ObjectLayout {
  kind: 'objects';
  /** Set where every row is plain data with just these names, in this order. Only its values are then packed. */
  columns?: readonly string[];
}

interface Described {
  /** False when every value is text or null, whatever it stands for. */
  typed: boolean;
  /** True for files and tables, whose column names also match across letter case. */
  stored: boolean;
  /** Every column, in order, where that is known before the rows are read. */
  columns?: readonly string[];
  /** Types that hold for columns as if the user had given them. */
  types?: ReadonlyMap<string, Reading['type']>;
  /** True for a sheet with rows above its header. */
  hasTitle?: boolean;
}

/** Rows that stay bytes until their values are needed. */
export interface TextInput extends Described {
  layout: Exclude<Layout, { kind: 'objects' }>;
  blocks: BlockReader;
  /** The line on which the first block starts. */
  firstLine: number;
}

export interface ObjectBatch {
  rows: Fields[];
  /** Where each row stands in its file. Without it, rows are counted. */
  lines?: number[];
}

export interface ObjectInput extends Described {
  layout: ObjectLayout;
  /** Undefined at the end. A batch holds at least one row, and few enough to handle in a few milliseconds. */
  read(): Promise<ObjectBatch | undefined>;
  /** What places in errors are called. */
  unit: 'line' | 'row';
}

export type Input = TextInput | ObjectInput;

export function isText(input: Input): input is TextInput {
  return input.layout.kind !== 'objects';
}

export interface OpenContext {
  /** Frees what the source opens, and so ends any read that is waiting. */
  scope: Scope;
  /** The key's columns in this input; none where there is no key. */
  keyNames: readonly string[];
}

/** Rows that have not been opened yet. */
export interface Source {
  /** What errors call it. Never holds a password. */
  file?: string;
  open(context: OpenContext): Promise<Input>;
}
