import { badOption, quote, RowdiffError } from '../../errors.js';
import { describeKey, describeValue } from '../../keys/key.js';
import { type Fields, getField } from '../../values/fields.js';
import type { Reading } from '../../values/reading.js';
import { type Cell, type Column, holdsInstants, Misfit } from '../column.js';
import { fitter } from '../values/fit.js';
import type { Field, Mapping } from './mapping.js';

/** Returns what spells a source row for the table: its key, then its values. */
export function rowFitter(
  { keys, values }: Pick<Mapping, 'keys' | 'values'>,
  readingOf: (source: string) => Reading,
  round: boolean,
): (row: Fields) => Cell[] {
  const fields: Field[] = [...keys, ...values];
  const fitters = fields.map(({ source, column }) => fitter(column, readingOf(source), round));
  return (row) => {
    const cells: Cell[] = new Array(fields.length);
    let index = 0;
    try {
      for (; index < fields.length; index++) cells[index] = fitters[index](getField(row, fields[index].source));
    } catch (error) {
      if (!(error instanceof Misfit)) throw error;
      const { source, column } = fields[index];
      const key = describeKey(Object.fromEntries(keys.map((part) => [part.source, getField(row, part.source)])));
      throw new RowdiffError('BAD_VALUE', `in the row ${key}, ${cannotHold(column, getField(row, source), error)}.`);
    }
    return cells;
  };
}

/** A value from an option, where text is read as the column's type, and `now` as the time. */
export function fitConstant(option: string, column: Column, value: unknown): Cell {
  const isNow = value === 'now' && holdsInstants(column);
  try {
    return fitter(column, { emptyIsNull: true }, isNow)(isNow ? new Date() : value);
  } catch (error) {
    throw error instanceof Misfit ? badOption(`in "${option}", ${cannotHold(column, value, error)}.`) : error;
  }
}

function cannotHold({ name, type }: Column, value: unknown, { message }: Misfit): string {
  return `the column ${quote(name)}${type && ` (${type.slice(0, 80)})`} cannot hold ${describeValue(value)}: ${message}`;
}
