import { CHANGE_TYPES } from '../../values/change.js';
import { visible } from '../cell-text.js';
import { describeMatching, describeOneSided, type Findings, formatCount } from '../findings.js';
import { columnTable } from './column-table.js';
import { Layout } from './layout.js';
import { MARKS, pickRows, rowList } from './row-list.js';

export interface TextOptions {
  /** Default 80. */
  width?: number;
  /** The lines to stay within, if that leaves room for a few rows. By default there is no limit. */
  height?: number;
  /** The most rows to show. Default 20, or with `height` as many as fit. 0 gives only the summary. */
  rows?: number;
  color?: boolean;
}

const LEAST_WIDTH = 30;
const LEAST_ROW_LINES = 4;
const LEAST_COLUMNS = 8;

export async function textView(findings: Findings, options: TextOptions): Promise<string> {
  const { width = 80, height = Number.POSITIVE_INFINITY, color = false } = options;
  const { rows: most = options.height === undefined ? 20 : height } = options;
  const layout = await Layout.load(Math.max(width, LEAST_WIDTH), color);
  const { dim } = layout.colors;
  const { stats, columns } = findings;

  const shownColumns = columns.slice(0, Math.max(height / 3, LEAST_COLUMNS));
  const table = columns.length > 0 ? columnTable(shownColumns, layout) : [];
  const hidden = columns.length - shownColumns.length;
  if (hidden > 0) table.push(dim(layout.clip(`and ${hidden} more; --summary lists every column`)));
  table.push(...describeOneSided(stats, visible).flatMap((line) => layout.wrap(line)));
  const sections = [heading(findings, layout), table, hints(findings, layout)];

  const used = sections.reduce((sum, { length }) => sum + (length && length + 1), 0);
  const rows = pickRows(findings.rows, most, Math.max(height - used - 1, LEAST_ROW_LINES));
  const more = stats.added + stats.removed + stats.changed - rows.length;
  const list = rowList(rows, layout, Number.isFinite(height));
  if (rows.length > 0 && more > 0) {
    list.push(dim(layout.clip(`and ${formatCount(more)} more: see --limit, -o report.html or -o changes.csv`)));
  }
  return `${[...sections, list]
    .filter(({ length }) => length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

function heading(findings: Findings, layout: Layout): string[] {
  const { colors, width } = layout;
  const { stats, inputs } = findings;
  const counts = CHANGE_TYPES.map((type) => {
    const text = `${formatCount(stats[type])} ${type}`;
    if (stats[type] === 0) return colors.dim(text);
    return type === 'identical' ? text : colors.bold(colors[MARKS[type].color](text));
  });
  const line = counts.join('   ');
  const title = layout.clip(visible(`${inputs.join(' → ')}, ${describeMatching(findings)}`));
  return [colors.dim(title), ...(layout.measure(line) <= width ? [line] : counts)];
}

/** Flags are neither cut nor broken, as they are there to be pasted. */
function hints(findings: Findings, layout: Layout): string[] {
  const { cyan, bold } = layout.colors;
  return findings.hints.flatMap(({ text, flags }) => {
    const lines = layout.wrap(text).map((line) => cyan(line));
    if (!flags) return lines;
    const joined = `${lines.at(-1)} ${bold(flags)}`;
    return layout.measure(joined) <= layout.width ? lines.with(-1, joined) : [...lines, `  ${bold(flags)}`];
  });
}
