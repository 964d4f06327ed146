import type { FreshBytes } from './bytes.js';
import type { Encoder } from './encoder.js';
import type { Input, OpenContext } from './input.js';

export type FormatName = 'csv' | 'tsv' | 'ndjson' | 'json' | 'lines' | 'xlsx' | 'xls' | 'parquet';

export const GZIP_EXTENSION = /\.gz$/i;

export interface FormatOptions {
  /** By default, the one that the file's extension names. */
  format?: FormatName;
  /** One character, for delimited text. A reader finds a comma, semicolon, tab or bar by itself. */
  delimiter?: string;
  /** False for delimited text or a sheet without a header, whose columns are `1`, `2`, ... */
  header?: boolean;
  /** Where temporary files go. */
  tempDir?: string;
}

export interface ReadOptions extends FormatOptions {
  /** Of text without a byte order mark, as `TextDecoder` names it. UTF-8 by default. */
  encoding?: string;
  /** A workbook's sheet, by name or by number from 1. By default, the first visible one that holds the key. */
  sheet?: string | number;
  /** Where the array of rows lies in a JSON file, as in `data.items`. */
  path?: string;
}

export interface WriteOptions extends FormatOptions {
  /** Every column of tabular output, in order. Without it, rows wait in a temporary file until all are known. */
  columns?: readonly string[];
}

export interface Format {
  extensions: readonly string[];
  /** Text reaches `read` as UTF-8. */
  isText: boolean;
  read(bytes: FreshBytes, options: ReadOptions, context: OpenContext): Promise<Input>;
  /** Throws for a format that can only be read. */
  encoder(options: WriteOptions): Encoder;
}
