import { visible, visiblePair } from '../cell-text.js';
import type { Cell, Difference, Findings } from '../findings.js';

/** What the page's script lists. All text is visible. */
interface RowData {
  /** The parts of the key, then the other columns. */
  names: string[];
  keyCount: number;
  /** For each column of the chart, its place in `names`. */
  charted: (number | undefined)[];
  /** Cells by their place in `names`. One that changed is a pair; an empty one is left out. */
  rows: { type: Difference; cells: Record<number, Cell | [Cell, Cell]> }[];
}

export function rowData({ key, columns, rows }: Findings): RowData {
  const places = new Map<string, number>();
  const listed = rows.map((row) => {
    const cells: RowData['rows'][number]['cells'] = {};
    for (const [place, part] of row.key.entries()) if (part !== null) cells[place] = visible(part);
    for (const { name, value, before } of row.cells) {
      const place = places.get(name) ?? key.length + places.size;
      places.set(name, place);
      if (before !== undefined) cells[place] = visiblePair(before, value);
      else if (value !== null) cells[place] = visible(value);
    }
    return { type: row.type, cells };
  });
  return {
    names: [...key, ...places.keys()].map(visible),
    keyCount: key.length,
    charted: columns.map(({ name }) => places.get(name)),
    rows: listed,
  };
}
