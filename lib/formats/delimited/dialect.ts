import { COMMA } from '../../batch/ascii.js';
import { RowdiffError } from '../../errors.js';
import { holdsKey } from '../header.js';
import type { Position, Preview, PreviewRow } from './preview.js';

/** A row in the dialect that suits it best. Its rivals split it otherwise, and may yet prove right. */
export interface SplitRow extends PreviewRow {
  rivals: PreviewRow[];
  /** Set for a line that cannot be split. It can still be a title. */
  fault?: RowdiffError;
}

/** How many rows of data may be asked to settle between delimiters. */
const DECIDING_ROWS = 20;
const DECIMAL_COMMA = /^-?[\d.]+,\d+$/;

/**
 * Splits a row at the delimiter that shows the key's names, or else gives the most cells.
 * Of equals, the first in `delimiters` wins.
 */
export async function splitRow(
  preview: Preview,
  position: Position,
  { newline, delimiters, keyNames }: { newline: number; delimiters: readonly number[]; keyNames: readonly string[] },
): Promise<SplitRow> {
  const readings: (PreviewRow | RowdiffError)[] = [];
  for (const delimiter of delimiters) {
    const padded = await preview.row(position, { delimiter, newline, padded: true });
    const isPadded = !(padded instanceof RowdiffError) && padded.isSpaced;
    readings.push(isPadded ? padded : await preview.row(position, { delimiter, newline, padded: false }));
  }
  const sound = readings.filter((row): row is PreviewRow => !(row instanceof RowdiffError));
  const keyed = sound.filter(({ cells }) => holdsKey(cells, keyNames));
  const [best, ...others] = (keyed.length > 0 ? keyed : sound).sort((a, b) => b.cells.length - a.cells.length);
  const fault = readings.find((row) => row instanceof RowdiffError);
  if (fault && (!best || best.cells.length === 1)) {
    const dialect = { delimiter: delimiters[0], newline, padded: false };
    const next = preview.nextLine(position, newline);
    return { ...position, cells: [''], afterGap: false, dialect, isSpaced: false, next, rivals: [], fault };
  }
  return { ...best, rivals: others.filter(({ cells }) => cells.length > 1) };
}

/** Where several delimiters split the first row, takes the one under which the next rows have as many cells. */
export async function settleDialect(preview: Preview, first: SplitRow): Promise<PreviewRow> {
  let trials = [first, ...first.rivals].map((top) => ({ top, last: top as PreviewRow | undefined }));
  for (let count = 0; trials.length > 1 && count < DECIDING_ROWS; count++) {
    for (const trial of trials) trial.last = await preview.below(trial.last as PreviewRow);
    const agreeing = trials.filter(({ top, last }) => last?.cells.length === top.cells.length);
    if (agreeing.length === 0) break;
    trials = agreeing;
  }
  const tops = trials.map(({ top }) => top);
  const withDecimalCommas = tops.find(({ cells }) => cells.some((cell) => DECIMAL_COMMA.test(cell)));
  return (tops[0].dialect.delimiter === COMMA && withDecimalCommas) || tops[0];
}
