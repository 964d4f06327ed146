import type { Row } from '../../batch/row.js';
import type { Fields } from '../../values/fields.js';
import { type Cells, ESCAPED } from './cells.js';

type CellText = (cell: number) => string | null;

/** Returns what makes an object of a scanned row. */
export function rowBuilder(columns: readonly string[], cells: Cells): (row: Row) => Fields {
  let build: ((text: CellText) => Fields) | undefined;
  let line = '';
  let offset = 0;
  const fromBytes: CellText = (cell) => cells.text(cell);
  const fromLine: CellText = (cell) => {
    if (cells.forms[cell] === ESCAPED) return cells.text(cell);
    return line.slice(cells.starts[cell] - offset, cells.ends[cell] - offset) || null;
  };
  return (row) => {
    build ??= compileLiteral(columns);
    cells.split(row);
    line = row.text();
    offset = row.start;
    // In ASCII, offsets in the bytes are offsets in the text, and one decoding serves every cell.
    return build(line.length === row.end - row.start ? fromLine : fromBytes);
  };
}

/** An object literal is several times as fast as assigning by name. The names enter the code only as JSON strings. */
function compileLiteral(columns: readonly string[]): (text: CellText) => Fields {
  const members = columns.map((name, cell) => {
    const literal = JSON.stringify(name);
    return `${name === '__proto__' ? `[${literal}]` : literal}: text(${cell})`;
  });
  return new Function('text', `return { ${members.join(', ')} };`) as (text: CellText) => Fields;
}
