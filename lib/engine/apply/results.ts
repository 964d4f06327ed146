import type { Row } from '../../batch/row.js';
import type { Side } from '../../merge/side.js';
import { type Fields, setField } from '../../values/fields.js';
import { kindOf } from '../../values/kind.js';
import { claimName, identity } from '../../values/names.js';
import { type ChangeReader, reviveEvent } from '../../values/read-change.js';
import { type Mapping, type OutputColumn, rowEmitter } from '../emit.js';
import type { Engine } from '../engine.js';
import type { Output } from '../output.js';
import type { Applying } from './applier.js';
import type { ChangeInput } from './change-input.js';

/** Puts out flagged rows of delimited text among untyped rows, cell by cell. */
export function cellPutter({ sides }: Engine, output: Output, isWanted: (column: string) => boolean): Applying['put'] {
  const mapping =
    (hasOld: boolean): Mapping =>
    (old, change) => {
      const columns = new Map<string, OutputColumn>(
        old.map((name, index) => [name, hasOld ? { name, side: 0, index } : { name, value: null }]),
      );
      for (const [index, name] of change.entries()) if (isWanted(name)) columns.set(name, { name, side: 1, index });
      return [...columns.values()];
    };
  const [add, replace] = [false, true].map((hasOld) => rowEmitter(output, sides, mapping(hasOld)));
  return (old, change) => (old ? replace : add)(old, change);
}

/** Puts out the rows of changes as objects. A column that a change says nothing of keeps its value. */
export function objectPutter(
  { sides, plan }: Engine,
  output: Output,
  changes: ChangeInput,
  isWanted: (column: string) => boolean,
  retype: (row: Fields, old?: Fields) => Fields,
): Applying['put'] {
  const identify = (name: string) => identity(plan.comparison.naming, name);
  return (oldRow, change, edit = changes.editOf(sides[1], change)) => {
    const old = oldRow && sides[0].decode(oldRow);
    const wanted = Object.keys(edit.row).every(isWanted)
      ? edit.row
      : Object.fromEntries(Object.entries(edit.row).filter(([name]) => isWanted(name)));
    const row = retype(wanted, old);
    let result = row;
    for (const name in old) {
      if (Object.hasOwn(row, name) || kindOf(old[name]) === 'null') continue;
      const isDropped = edit.columns
        ? edit.columns.some((changed) => identify(String(changed)) === identify(name))
        : edit.expected && Object.hasOwn(edit.expected, name);
      if (isDropped) continue;
      if (result === row) result = { ...row };
      setField(result, name, old[name]);
    }
    output.push(result);
  };
}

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
