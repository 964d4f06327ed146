import type { Row } from '../batch/row.js';
import type { Visitor } from '../merge/merge.js';
import type { Scope } from '../scope.js';
import type { Fields } from '../values/fields.js';
import { Engine } from './engine.js';
import type { Settings } from './options/settings.js';
import { type Mapping, rowEmitter, rowPasser } from './output/emit.js';
import { type MergeContext, mergeContext, mergedColumns, mergeRows } from './output/merge-rows.js';
import type { Output } from './output/output.js';
import { TransformOutput } from './output/transform-output.js';
import type { Opened } from './plan/open.js';

export const INTERSECT_OUTPUTS = ['both', 'onlyA', 'onlyB'] as const;
export type IntersectOutput = (typeof INTERSECT_OUTPUTS)[number];

/** Matched pairs and unmatched rows, whether they are put out or not. */
export type IntersectStats = Record<IntersectOutput, number>;

export interface Intersection {
  settings: Settings;
  stats: IntersectStats;
  /** Set if `both` is an output. */
  transform?: (a: Fields, b: Fields, context: MergeContext) => unknown;
}

export async function intersectInputs(
  opened: readonly Opened[],
  outputs: Partial<Record<IntersectOutput, Output>>,
  { settings, stats, transform }: Intersection,
  scope: Scope,
): Promise<void> {
  const merges = transform === mergeRows;
  const both = outputs.both && (merges ? outputs.both : new TransformOutput(outputs.both, opened[0].place, scope));
  const unmatched = [outputs.onlyA, outputs.onlyB];
  const onlyCounts = !both && settings.duplicates === 'cross';
  const engine = new Engine(
    opened,
    onlyCounts ? { ...settings, duplicates: 'pair' } : settings,
    [both, ...unmatched].filter((output) => output !== undefined),
    scope,
  );
  await engine.start();
  const { sides } = engine;
  const context = mergeContext(engine);
  const mapping: Mapping = (a, b) => mergedColumns(a, b, context);
  const [passA, passB] = unmatched.map((output, side) => output && rowPasser(output, sides[side]));
  const emit =
    both instanceof TransformOutput
      ? (a: Row, b: Row) => both.take(transform?.(sides[0].decode(a), sides[1].decode(b), context), a.line)
      : both && rowEmitter(both, sides, mapping);
  const visitor: Visitor = {
    onlyLeft(row) {
      stats.onlyA++;
      passA?.(row);
    },
    onlyRight(row) {
      stats.onlyB++;
      passB?.(row);
    },
    both(a, b) {
      stats.both++;
      emit?.(a, b);
    },
  };

  function declare(): void {
    const { columns, knowsColumns } = engine;
    for (const [side, output] of unmatched.entries()) output?.encoder?.declare(columns[side], knowsColumns);
    const merged = merges ? mapping(columns[0], columns[1]).map(({ name }) => name) : [];
    outputs.both?.encoder?.declare(merged, merges && sides.every((side) => side.columns));
  }

  declare();
  await engine.merge(onlyCounts ? countingPairs(visitor, stats) : visitor);
  declare();
}

/** Gives the result of `cross` from rows that are only paired off, so that a product nobody reads is never made. */
function countingPairs(visitor: Visitor, stats: IntersectStats): Visitor {
  /** The rows of the current key on the side that has fewer. */
  let paired = 0;
  const leftOver = (unmatched: Visitor['onlyLeft']) => (row: Row, occurrence: number) => {
    if (occurrence === 1) paired = 0;
    if (paired === 0) unmatched(row, occurrence);
    else stats.both += paired;
  };
  return {
    onlyLeft: leftOver(visitor.onlyLeft),
    onlyRight: leftOver(visitor.onlyRight),
    both(_a, _b, occurrence) {
      paired = occurrence;
      stats.both += 2 * occurrence - 1;
    },
  };
}
