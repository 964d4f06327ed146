import { visible } from '../cell-text.js';
import { type ColumnFindings, detailsOf, formatCount } from '../findings.js';
import type { Layout } from './layout.js';

const GAP = '  ';
const LEAST_NAME = 8;
const LEAST_EXAMPLE = 13;
const MOST_FIGURE = 14;

/** A line for each column. In a narrow terminal the example gives way first, and then the figures from the right. */
export function columnTable(columns: readonly ColumnFindings[], layout: Layout): string[] {
  const { width, colors } = layout;
  const figures = [
    ['changed', ...columns.map(({ changed }) => formatCount(changed))],
    ...detailsOf(columns).map(([heading, text]) => [heading, ...columns.map((column) => shorten(text(column)))]),
  ].map((texts) => texts.map((text) => GAP + text.padStart(layout.widest(texts))));
  const figuresWidth = () => figures.reduce((sum, [heading]) => sum + heading.length, 0);
  while (figures.length > 1 && figuresWidth() + LEAST_NAME > width) figures.pop();

  const names = ['column', ...columns.map(({ name }) => visible(name))];
  const free = width - figuresWidth();
  const nameWidth = Math.min(layout.widest(names), free < 30 ? free : Math.floor(free * 0.42));
  const room = free - nameWidth - GAP.length;
  return names.map((name, index) => {
    const start = layout.padEnd(layout.clip(name, nameWidth), nameWidth) + figures.map((each) => each[index]).join('');
    if (index === 0) return colors.dim(room < LEAST_EXAMPLE ? start : `${start}${GAP}example`);
    return room < LEAST_EXAMPLE ? start.trimEnd() : start + GAP + layout.change(...columns[index - 1].example, room);
  });
}

function shorten(figure: string): string {
  return figure.length > MOST_FIGURE ? `${figure[0]}${Math.abs(Number(figure)).toPrecision(6)}` : figure;
}
