import { Page } from '../../batch/page.js';
import type { Row } from '../../batch/row.js';
import { PLAIN } from '../../batch/spans.js';
import type { Decoder } from '../decoder.js';
import type { Cells, DelimitedLayout } from './cells.js';
import type { DelimitedEncoder } from './encoder.js';

/** One column of an output row: a column of the left (0) or right (1) row, or else a fixed value. */
export type OutputColumn = { name: string } & (
  | { side: number; index: number; value?: undefined }
  | { side?: undefined; index?: undefined; value: unknown }
);

export type CellCopier = (left: Row, right: Row) => void;

/** Fixed bytes, and then neighbouring cells of one row. */
interface Stretch {
  fixed: Page;
  side: number;
  from: number;
  to: number;
  /** `row` takes the bytes of the whole row, `cells` those of some cells, and `text` spells one cell anew. */
  how: 'none' | 'row' | 'cells' | 'text';
}

/** Returns what writes a row from the cells of delimited rows, without making strings of them. */
export function cellCopier(
  encoder: DelimitedEncoder,
  sides: readonly Decoder[],
  picks: readonly OutputColumn[],
): CellCopier {
  const placed = new Map(picks.map((pick) => [encoder.place(pick.name), pick]));
  const cellsOf = sides.map(({ cells }) => cells as Cells);
  let stretches: Stretch[] = [];
  let splitsLeft = false;
  let splitsRight = false;
  let width = -1;
  return (left, right) => {
    if (width !== encoder.columns.length) {
      width = encoder.columns.length;
      stretches = planStretches(encoder, sides, placed);
      [splitsLeft, splitsRight] = [0, 1].map((side) =>
        stretches.some((each) => each.side === side && each.how !== 'row'),
      );
    }
    if (splitsLeft) cellsOf[0].split(left);
    if (splitsRight) cellsOf[1].split(right);
    const { page } = encoder;
    const start = page.length;
    for (let index = 0; index < stretches.length; index++) {
      const { fixed, side, from, to, how } = stretches[index];
      if (fixed.length > 0) page.appendText(fixed, 0, fixed.length);
      if (how === 'row') {
        const row = side === 0 ? left : right;
        page.appendText(row.page, row.start, row.end);
      } else if (how !== 'none') {
        const cells = cellsOf[side];
        if (
          how === 'text' &&
          cells.forms[from] === PLAIN &&
          !encoder.isSafe(cells.page.bytes, cells.starts[from], cells.ends[from])
        ) {
          page.appendString(encoder.spell(cells.text(from)));
        } else {
          page.appendText(cells.page, cells.outerStart(from), cells.outerEnd(to));
        }
      }
    }
    encoder.endRow(start);
  };
}

function planStretches(
  encoder: DelimitedEncoder,
  sides: readonly Decoder[],
  placed: Map<number, OutputColumn>,
): Stretch[] {
  const stretches: Stretch[] = [];
  let fixed = Page.allocate();
  for (let column = 0; column < encoder.columns.length; column++) {
    const pick = placed.get(column);
    const last = stretches.at(-1);
    if (
      pick?.side !== undefined &&
      fixed.length === 0 &&
      last?.how === 'cells' &&
      last.side === pick.side &&
      last.to + 1 === pick.index
    ) {
      last.to++;
      continue;
    }
    if (column > 0) fixed.appendByte(encoder.dialect.delimiter);
    if (pick?.side === undefined) {
      fixed.appendString(encoder.spell(pick?.value));
      continue;
    }
    const { delimiter, newline, padded } = sides[pick.side].layout as DelimitedLayout;
    const isAlike = delimiter === encoder.dialect.delimiter && newline === encoder.dialect.newline && !padded;
    stretches.push({ fixed, side: pick.side, from: pick.index, to: pick.index, how: isAlike ? 'cells' : 'text' });
    fixed = Page.allocate();
  }
  for (const stretch of stretches) {
    if (stretch.how === 'cells' && stretch.to - stretch.from + 1 === sides[stretch.side].columns?.length)
      stretch.how = 'row';
  }
  return fixed.length > 0 ? [...stretches, { fixed, side: -1, from: 0, to: 0, how: 'none' }] : stretches;
}
