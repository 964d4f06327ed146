import type { TextInput } from '../../formats/input.js';
import type { Opened } from '../plan/open.js';
import type { ChangeInput } from './change-input.js';
import { type Edit, type EditRules, refuseFlatRows } from './edits.js';
import type { Renaming } from './renaming.js';

/** Flagged rows in delimited text only get another header, and stay bytes. */
export async function delimitedChanges(changes: Opened, rules: EditRules, renaming: Renaming): Promise<ChangeInput> {
  const { reader } = rules;
  const given = changes.names;
  // Without a header, the code is known by its place.
  const isNumbered = given.every((name, index) => name === String(index + 1)) && !given.includes(reader.column);
  const codeAt = isNumbered ? (reader.codeFirst ? 0 : given.length - 1) : given.indexOf(reader.column);
  if (codeAt < 0) throw reader.notAChange();
  refuseFlatRows(rules);
  const names = renaming.names(isNumbered ? given.slice(0, -1) : given.toSpliced(codeAt, 1), 1);
  const columns = names.toSpliced(codeAt, 0, reader.column);
  const input = { ...changes.input, layout: { ...changes.input.layout, columns }, columns } as TextInput;
  return {
    opened: { ...changes, input, names },
    lacksTypes: true,
    columns: new Set(names),
    sourceOf: (side, row) => side.decode(row),
    editOf: (side, row) => ({ ...reader.read(side.decode(row)), occurrence: 1 }) as Edit,
  };
}
