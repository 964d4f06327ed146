import { RowdiffError } from './errors.js';

export const MAX_ROW_BYTES = 128 * 2 ** 20;
export const MAX_COLUMNS = 100_000;
export const MAX_DEPTH = 500;
/** For a part of a file that has to be in memory at once, such as a workbook's strings or a page of Parquet. */
const MAX_PART_BYTES = 2 ** 30;
/** Keyed data stays far below this. Deflate reaches about 1,000 on one byte repeated. */
const MAX_INFLATION = 400;
const FREE_INFLATION_BYTES = 32 * 2 ** 20;

/** Throws if compressed data has grown as only a decompression bomb does. */
export function checkInflation(compressed: number, inflated: number): void {
  if (inflated <= FREE_INFLATION_BYTES || inflated <= compressed * MAX_INFLATION) return;
  const problem = `it inflates to more than ${MAX_INFLATION} times its size. If the file is sound, unpack it or save it as CSV.`;
  throw new RowdiffError('OVER_LIMIT', problem);
}

export function checkPartSize(part: string, bytes: number): void {
  if (bytes <= MAX_PART_BYTES) return;
  const problem = `${part} would take more than ${MAX_PART_BYTES / 2 ** 30} GB of memory. Export the data as CSV.`;
  throw new RowdiffError('OVER_LIMIT', problem);
}

export function rowTooLarge(): RowdiffError {
  const problem = `the row that starts here is longer than ${MAX_ROW_BYTES / 2 ** 20} MB. Look for a quote that is never closed, or name the right format.`;
  return new RowdiffError('OVER_LIMIT', problem);
}

export function tooManyColumns(): RowdiffError {
  return new RowdiffError(
    'OVER_LIMIT',
    `there are more than ${MAX_COLUMNS} columns. Nest names that are data under one column.`,
  );
}

export function tooDeep(): RowdiffError {
  return new RowdiffError('OVER_LIMIT', `a value is nested more than ${MAX_DEPTH} deep, or holds itself. Flatten it.`);
}
