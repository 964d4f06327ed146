import { nameList } from '../lib/engine/options/option-checks.js';
import { parseSelect, type Select } from '../lib/engine/options/selection.js';
import { oneOf } from '../lib/errors.js';
import type { Fields } from '../lib/values/fields.js';
import { type CodingOptions, checkCoding } from '../lib/values/presets.js';
import { Comparing, type DiffOptions } from './diff.js';

export interface FlagOptions<Before = Fields, After = Before> extends DiffOptions<Before, After>, CodingOptions {
  /** The side whose values win in a matched row. Default `after`. */
  prefer?: 'before' | 'after';
  /** Columns of before to add. A name that after has too gets `1`, `2`, ... */
  returnFields?: readonly string[];
  /** The only columns to put out besides the code: `price`, `before.price` or `after.price`, renamed or not. */
  select?: Select;
}

export type Flag<Row = Fields> = Comparing<Row>;

/** Compares two inputs by key, and puts out flat rows with a code for the type of change, in key order. */
export function flag<Before extends object = Fields, After extends object = Before, Row extends object = Fields>(
  options: FlagOptions<Before, After> = {},
): Flag<Row> {
  const { prefer = 'after', returnFields = [], select } = options;
  const shape = {
    ...checkCoding(options),
    prefer: oneOf('"prefer"', prefer, ['before', 'after']),
    returnFields: nameList('returnFields', returnFields),
    select: select === undefined ? undefined : parseSelect(select),
  };
  return new Comparing(options, shape.keepsIdentical, () => shape);
}
