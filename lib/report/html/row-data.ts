import { visible, visiblePair } from '../cell-text.js';
import type { Cell, Difference, Findings } from '../findings.js';

/** What the page's script lists. All text is visible. */
interface RowData {
  /** The parts of the key, then the other columns. */
  names: string[];
  keyCount: number;
  /** For each column of the chart, its place in `names`. */
  charted: (number | undefined)[];
  /** Cells, with their places in `names`. One that changed is a pair; an empty one is left out. */
  rows: { type: Difference; places: number[]; cells: (Cell | [Cell, Cell])[] }[];
}

export function rowData({ key, columns, rows }: Findings): RowData {
  const placeOf = new Map<string, number>();
  const listed = rows.map(({ type, key: parts, cells }) => {
    const row: RowData['rows'][number] = {
      type,
      places: [...parts.keys()],
      cells: parts.map((part) => (part === null ? '' : visible(part))),
    };
    for (const { name, value, before } of cells) {
      if (!placeOf.has(name)) placeOf.set(name, key.length + placeOf.size);
      if (before === undefined && value === null) continue;
      row.places.push(placeOf.get(name) as number);
      row.cells.push(before === undefined ? visible(value as string) : visiblePair(before, value));
    }
    return row;
  });
  return {
    names: [...key, ...placeOf.keys()].map(visible),
    keyCount: key.length,
    charted: columns.map(({ name }) => placeOf.get(name)),
    rows: listed,
  };
}
