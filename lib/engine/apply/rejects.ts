import type { Row } from '../../batch/row.js';
import type { Side } from '../../merge/side.js';
import { claimName } from '../../values/names.js';
import { type ChangeReader, reviveEvent } from '../../values/read-change.js';
import type { Output } from '../output/output.js';
import type { ChangeInput } from './change-input.js';

/** Puts out a change as it came, with a last member `reason`. In a tabular format, an event becomes a flagged row. */
export function rejecter(
  side: Side,
  output: Output,
  changes: ChangeInput,
  reader: ChangeReader,
): (change: Row, reason: string) => void {
  const reasonName = (row: readonly string[]) => claimName('reason', new Set(row));
  if (side.columns) output.encoder?.declare([...side.columns, reasonName(side.columns)], true);
  return (change, reason) => {
    const source = changes.sourceOf(side, change);
    const event = reader.isEvent(source) && output.encoder?.tabular ? reviveEvent(source) : undefined;
    const row = event ? { [reader.column]: reader.codes[event.type], ...(event.after ?? event.before) } : source;
    output.push({ ...row, [reader.isEvent(row) ? 'reason' : reasonName(Object.keys(row))]: reason });
  };
}
