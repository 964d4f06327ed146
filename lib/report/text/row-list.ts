import { visible } from '../cell-text.js';
import { type Cell, DIFFERENCES, type SampledRow } from '../findings.js';
import { type Layout, NULL } from './layout.js';

export const MARKS = {
  added: { sign: '+', color: 'green' },
  removed: { sign: '-', color: 'red' },
  changed: { sign: '~', color: 'yellow' },
} as const;

/** The lines of one row, where there is a limit on lines. */
const LINES_PER_ROW = 4;

/** The first rows of each type in turn, until there are `most` of them or they take `lines`. They come back by type. */
export function pickRows(rows: readonly SampledRow[], most: number, lines: number): SampledRow[] {
  const queues = DIFFERENCES.map((type) => rows.filter((row) => row.type === type));
  const picked: SampledRow[][] = queues.map(() => []);
  let [count, used] = [0, 0];
  for (let turn = 0; picked.some(({ length }) => length === turn); turn++) {
    // Changed rows say the most, so they choose first.
    for (const type of [2, 0, 1]) {
      const row = picked[type].length === turn ? queues[type][turn] : undefined;
      const height = row ? Math.min(changedCells(row).length || 1, LINES_PER_ROW) : 0;
      if (!row || count === most || used + height > lines) continue;
      picked[type].push(row);
      count++;
      used += height;
    }
  }
  return picked.flat();
}

/** A changed row shows its key and the cells that changed; any other, its key and as many values as fit. */
export function rowList(rows: readonly SampledRow[], layout: Layout, isLimited: boolean): string[] {
  const { width, colors } = layout;
  const keys = rows.map(({ key }) => joined(key));
  const isAllKey = rows.every(({ cells }) => cells.length === 0);
  const keyWidth = Math.min(layout.widest(keys), isAllKey ? width - 2 : Math.floor(width * 0.3));
  const room = width - keyWidth - 4;
  const names = rows.flatMap(changedCells).map(({ name }) => visible(name));
  const nameWidth = Math.min(layout.widest(names), Math.floor(room * 0.35));

  function details(row: SampledRow): string[] {
    if (row.type !== 'changed') return [colors.dim(layout.clip(joined(row.cells.map(({ value }) => value)), room))];
    const cells = changedCells(row);
    const shown = isLimited && cells.length > LINES_PER_ROW ? cells.slice(0, LINES_PER_ROW - 1) : cells;
    const lines = shown.map(({ name, before = null, value }) => {
      const label = layout.padEnd(layout.clip(visible(name), nameWidth), nameWidth);
      return `${label}  ${layout.change(before, value, room - nameWidth - 2)}`;
    });
    const more = cells.length - shown.length;
    return more > 0 ? [...lines, colors.dim(layout.clip(`and ${more} more columns`, room))] : lines;
  }

  return rows.flatMap((row, index) => {
    const { sign, color } = MARKS[row.type];
    const start = colors[color](`${sign} ${layout.clip(keys[index], keyWidth)}`);
    if (row.cells.length === 0) return [start];
    return details(row).map((detail, line) => `${layout.padEnd(line === 0 ? start : '', keyWidth + 2)}  ${detail}`);
  });
}

function changedCells({ cells }: SampledRow): SampledRow['cells'] {
  return cells.filter(({ before }) => before !== undefined);
}

function joined(cells: Cell[]): string {
  return cells.map((cell) => (cell === null ? NULL : visible(cell))).join(', ');
}
