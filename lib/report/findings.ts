import type { DiffStats } from '../engine/comparing.js';

export const DIFFERENCES = ['added', 'removed', 'changed'] as const;
export type Difference = (typeof DIFFERENCES)[number];

/** A value as text, cut short if it is long. */
export type Cell = string | null;

/** What a comparison found, as plain data of bounded size. Every view is made from it. */
export interface Findings {
  /** What the two inputs are called. */
  inputs: string[];
  /** The names of the key's parts. Where `hasKey` is false, the whole row was the key. */
  key: string[];
  hasKey: boolean;
  stats: DiffStats;
  /** The columns that changed, the most changed first. */
  columns: ColumnFindings[];
  hints: Hint[];
  /** The first rows of each type, and the first in which each column changed, in key order. */
  rows: SampledRow[];
}

export interface ColumnFindings {
  name: string;
  changed: number;
  emptied: number;
  filled: number;
  /** Changes in spelling only. Past some thousands of changes, it is estimated from a sample. */
  spelling: { count: number; isEstimate: boolean };
  /** After minus before, where two numbers lie furthest apart. */
  largest?: string;
  example: [Cell, Cell];
}

export interface Hint {
  text: string;
  /** What to add to the command, quoted for a POSIX shell. */
  flags?: string;
}

export interface SampledRow {
  type: Difference;
  key: Cell[];
  /** The other columns. `before` is there where the cell changed. */
  cells: { name: string; value: Cell; before?: Cell }[];
}

/** The fewest changes of any one column that `rows` holds, if it has so many and there is room. */
export const ROWS_PER_COLUMN = 50;

/** As in 1,234,567, whatever the locale. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

export function formatEstimate({ count, isEstimate }: ColumnFindings['spelling']): string {
  return `${isEstimate && count > 0 ? '~' : ''}${formatCount(count)}`;
}

export function describeMatching({ key, hasKey }: Findings): string {
  return hasKey ? `by ${key.join(', ')}` : 'by whole rows';
}

/** A line for each input that has columns of its own. `spell` makes a name safe to show. */
export function describeOneSided({ onlyBefore, onlyAfter }: DiffStats, spell: (name: string) => string): string[] {
  return Object.entries({ before: onlyBefore, after: onlyAfter })
    .filter(([, names]) => names.length > 0)
    .map(([side, names]) => `columns only in ${side}: ${names.map(spell).join(', ')}`);
}

/** The figures of a column that not every diff has, with their headings. */
const DETAILS: [heading: string, text: (column: ColumnFindings) => string][] = [
  ['emptied', ({ emptied }) => (emptied ? formatCount(emptied) : '')],
  ['filled', ({ filled }) => (filled ? formatCount(filled) : '')],
  ['spelling', ({ spelling }) => (spelling.count ? formatEstimate(spelling) : '')],
  ['max diff', ({ largest }) => largest ?? ''],
];

/** Those of the details that some column has. */
export function detailsOf(columns: readonly ColumnFindings[]): typeof DETAILS {
  return DETAILS.filter(([, text]) => columns.some(text));
}
