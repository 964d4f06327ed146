import type { Row } from '../../batch/row.js';
import type { Cell } from '../../db/column.js';
import { tablePlace } from '../../db/find-table.js';
import type { Target } from '../../db/write/target.js';
import type { Place } from '../../errors.js';
import type { Side } from '../../merge/side.js';
import type { Spelling } from '../../values/reading.js';
import type { Opened } from '../plan/open.js';

/** The table and the source as the engine's two inputs, both under the source's column names. */
export interface Pairing {
  opened: [table: Opened, source: Opened];
  /** How the source's values are spelled, as the engine gets them. */
  spelling: Spelling;
  /** The key of a table row, spelled so that the database finds that row. */
  storedKey(side: Side, row: Row): Cell[];
  /** The key and the values of a source row, as the table is to get them. */
  cellsOf(side: Side, row: Row): Cell[];
  /** How many rows the table has given. Final once they have ended. */
  tableRows(): number;
}

export function placeOfTable({ settings }: Target): Place {
  return { side: 'target', file: tablePlace(settings.table), unit: 'row' };
}

/** The spelling of values that a database or a fitter has written. */
export function plainSpelling({ trim, ignoreCase, normalize }: Spelling): Spelling {
  return { trim, ignoreCase, normalize, nulls: undefined, decimal: undefined, dateOrder: undefined };
}
