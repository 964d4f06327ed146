import type { Fields } from '../../values/fields.js';
import { identity } from '../../values/names.js';
import type { Engine } from '../engine.js';
import { type Mapping, type OutputColumn, rowEmitter } from '../output/emit.js';
import type { Output } from '../output/output.js';
import type { Applying } from './applier.js';
import type { ChangeInput } from './change-input.js';
import { type Retyping, retype } from './retyping.js';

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
  retypings: ReadonlyMap<string, Retyping>,
): Applying['put'] {
  const identify = (name: string) => identity(plan.comparison.naming, name);
  return (oldRow, change, edit = changes.editOf(sides[1], change)) => {
    const old = oldRow ? sides[0].decode(oldRow) : {};
    const names = Object.keys(edit.row);
    const row = retype(names.every(isWanted) ? edit.row : pick(edit.row, names.filter(isWanted)), old, retypings);
    const isDropped = (name: string) =>
      edit.columns?.some((changed) => identify(String(changed)) === identify(name)) ??
      Object.hasOwn(edit.expected ?? {}, name);
    const kept = Object.keys(old).filter((name) => !Object.hasOwn(row, name) && old[name] != null && !isDropped(name));
    output.push(kept.length === 0 ? row : { ...row, ...pick(old, kept) });
  };
}

function pick(row: Fields, names: string[]): Fields {
  return Object.fromEntries(names.map((name) => [name, row[name]]));
}
