import type { Row } from '../../batch/row.js';
import type { Side } from '../../merge/side.js';
import { getPath } from '../../values/fields.js';
import { detached } from '../cell-text.js';

/** The parts of a row's key as they stand in it, safe to keep. From delimited text, no other cell is read. */
export function keyValues(side: Side, row: Row): unknown[] {
  const { cells, columns = [], key } = side;
  if (!cells || row.value) return key.fields.map(({ path }) => detached(getPath(side.decode(row), path)));
  cells.split(row);
  return key.fields.map(({ path: [name] }) => (columns.includes(name) ? cells.text(columns.indexOf(name)) : null));
}
