import { type Fields, setField } from '../values/fields.js';
import { identity, type Naming } from '../values/names.js';
import { type Reading, readValue } from '../values/reading.js';

/** How the key of a whole row takes columns that the sample did not show. Plain data; all go by their identities. */
export interface LateColumns {
  naming: Naming;
  /** Undefined for all. */
  compare?: Set<string>;
  ignore: Set<string>;
  readings: Map<string, Reading>;
  defaultReading: Reading;
}

/** The names of a row's compared columns, but for those in `except`, by their identities. */
export function lateNames(late: LateColumns, except: Set<string>, row: object): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const name of Object.keys(row)) {
    if (except.has(name)) continue;
    const column = identity(late.naming, name);
    if (late.ignore.has(column) || late.compare?.has(column) === false) continue;
    found.set(column, [...(found.get(column) ?? []), name]);
  }
  return found;
}

/** The values of these columns as they are compared. Names that differ only in case within one row stay apart. */
export function lateValues(late: LateColumns, found: Map<string, string[]>, row: Fields): Fields {
  const values: Fields = {};
  for (const [column, names] of found) {
    const reading = late.readings.get(column) ?? late.defaultReading;
    for (const name of names) setField(values, names.length > 1 ? name : column, readValue(row[name], reading));
  }
  return values;
}
