import { RowdiffError } from './errors.js';

export const MAX_ROW_BYTES = 128 * 2 ** 20;
export const MAX_COLUMNS = 100_000;
export const MAX_DEPTH = 500;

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
