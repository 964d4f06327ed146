import { JsonEncoder } from '../../formats/json/encoder.js';
import { pairColumns } from '../../merge/columns.js';
import { CHANGE_COLUMN, type Change, type ChangeType } from '../../values/change.js';
import type { Fields } from '../../values/fields.js';
import { claimName } from '../../values/names.js';
import type { ChangeHandler } from '../comparing.js';
import type { Engine } from '../engine.js';
import { canSplice, eventSplicer } from './event-splicer.js';
import { codeColumnClash } from './flat-rows.js';
import type { Output } from './output.js';

/** For a removed event, the columns that have other names in after. A table of changes goes by those. */
const afterNames = new WeakMap<object, ReadonlyMap<string, string>>();

/** Returns what puts out the Change events of one type. */
export function eventHandler(engine: Engine, output: Output, type: ChangeType): ChangeHandler {
  const { sides, settings } = engine;
  const renamed = type === 'removed' ? renamedColumns(engine) : undefined;
  const isPaired = settings.duplicates === 'pair';
  const splice = sides.every(canSplice) ? eventSplicer(sides, type, isPaired) : undefined;
  return (before, after, occurrence, columns) => {
    const { encoder } = output;
    if (splice && encoder instanceof JsonEncoder) return splice(encoder, before, after, occurrence, columns);
    const change: Fields = { type, key: before ? sides[0].keyOf(before) : after && sides[1].keyOf(after) };
    if (isPaired) change.occurrence = occurrence;
    if (before) change.before = sides[0].decode(before);
    if (after) change.after = sides[1].decode(after);
    if (type === 'changed') change.columns = columns();
    if (renamed?.size) afterNames.set(change, renamed);
    output.push(change);
  };
}

/** An event as a flat row, behind a first column for its type. */
export function flatten(change: Change): Fields {
  const row = change.after ?? change.before;
  if (Object.hasOwn(row, CHANGE_COLUMN)) throw codeColumnClash(CHANGE_COLUMN);
  const names = afterNames.get(change);
  const cells = names
    ? Object.fromEntries(Object.entries(row).map(([name, cell]) => [names.get(name) ?? name, cell]))
    : row;
  return { [CHANGE_COLUMN]: change.type, ...cells };
}

function renamedColumns({ plan, firstColumns: [before, after] }: Engine): Map<string, string> {
  const taken = new Set<string>();
  const renamed = new Map<string, string>();
  for (const { name, left } of pairColumns(plan.comparison, before, after)) {
    const claimed = claimName(name, taken);
    if (left >= 0 && claimed !== before[left]) renamed.set(before[left], claimed);
  }
  return renamed;
}
