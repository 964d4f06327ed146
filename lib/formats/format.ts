import type { ByteSource } from './bytes.js';
import type { Encoder } from './encoder.js';
import type { Input, OpenContext } from './input.js';

export type FormatName = 'csv' | 'tsv' | 'ndjson' | 'json' | 'lines';

export interface FormatOptions {
  /** By default, the one that the file's extension names. */
  format?: FormatName;
  /** One character, for delimited text. */
  delimiter?: string;
  /** False for delimited text without a header, whose columns are `1`, `2`, ... */
  header?: boolean;
}

export interface ReadOptions extends FormatOptions {}

export interface WriteOptions extends FormatOptions {
  /** Every column of tabular output, in order. Without it, rows wait in a temporary file until all are known. */
  columns?: readonly string[];
  tempDir?: string;
}

export interface Format {
  extensions: readonly string[];
  read(bytes: ByteSource, options: ReadOptions, context: OpenContext): Promise<Input>;
  encoder(options: WriteOptions): Encoder;
}
