import { badOption, locate, type Place, quote, RowdiffError } from '../../errors.js';
import { describeKey, describeValue } from '../../keys/key.js';
import { type Fields, getField } from '../../values/fields.js';
import type { Reading } from '../../values/reading.js';
import { type Cell, type Column, holdsInstants, Misfit } from '../column.js';
import { driverMessage, unwritten } from '../failures.js';
import { fitter } from '../values/fit.js';
import type { Field, Mapping } from './mapping.js';
import type { Target } from './target.js';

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

/** Spells a batch of rows with `fitRow`, and has the server respell the values that only it can read. */
export async function fitAll<Row>(
  { session, mapping, settings }: Target,
  { rows, lines }: { rows: Row[]; lines: number[] },
  fitRow: (row: Row) => Cell[],
  place: Place,
): Promise<Cell[][]> {
  const fitted = rows.map((row, at) => {
    try {
      return fitRow(row);
    } catch (error) {
      throw locate(error, { ...place, line: lines[at] });
    }
  });
  for (const [index, { column }] of [...mapping.keys, ...mapping.values].entries()) {
    if (column.kind !== 'other' || !session.respell) continue;
    // A row to delete is only a key.
    const some = fitted.filter((cells) => index < cells.length);
    const given = some.map((cells) => cells[index]);
    const held = await session.respell(column, given, settings.round).catch((cause) => {
      if (!(cause instanceof Misfit || session.isRowFault(cause))) throw unwritten(cause, settings.table);
      const problem = `the column ${quote(column.name)} (${column.type}) cannot hold a value: ${driverMessage(cause)}.`;
      throw new RowdiffError('BAD_VALUE', problem, place, { cause });
    });
    for (const [at, cells] of some.entries()) cells[index] = held[at];
  }
  return fitted;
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
