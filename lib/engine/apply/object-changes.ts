import type { Row } from '../../batch/row.js';
import { locate } from '../../errors.js';
import type { ObjectInput } from '../../formats/input.js';
import { batchReader } from '../../formats/objects.js';
import { sampleRows } from '../../formats/sample.js';
import type { Side } from '../../merge/side.js';
import { type Fields, getField, NameCache, setField } from '../../values/fields.js';
import { kindOf } from '../../values/kind.js';
import type { Opened } from '../plan/open.js';
import type { ChangeInput } from './change-input.js';
import { type Edit, type EditRules, toEdit } from './edits.js';
import type { Renaming } from './renaming.js';

/** A name that no column has. Under it, a row of key values carries its change. */
const CARGO = '\0change';

/** The last part of a paired change's key. */
const OCCURRENCE = {
  name: 'occurrence',
  path: [CARGO, 'occurrence'],
  reading: { emptyIsNull: false },
  descending: false,
  nullsLast: false,
};

interface Cargo {
  source: Fields;
  occurrence: number;
}

/**
 * Changes become objects, each with its key's columns at the top, where the engine finds them.
 * `givesKeyType` is for untyped rows, whose keys the diff read as the type of its other side.
 */
export async function objectChanges(
  changes: Opened,
  rules: EditRules,
  renaming: Renaming,
  givesKeyType: boolean,
): Promise<ChangeInput> {
  const sample = await sampleEdits(changes, (source) => toEdit(source, rules, renaming), renaming, givesKeyType);
  const columns = new Set<string>();
  const rowNames = new NameCache();
  const read = batchReader(changes.input);
  let keyColumns: string[] | undefined;
  let count = 0;

  function keyed(source: Fields): Fields {
    const { row, expected = row, occurrence } = toEdit(source, rules, renaming);
    if (rowNames.names !== rowNames.of(row)) for (const name of rowNames.names) columns.add(name);
    const keys: Fields = { [CARGO]: { source, occurrence } satisfies Cargo };
    for (const name of keyColumns ?? Object.keys(expected)) setField(keys, name, getField(expected, name));
    return keys;
  }

  const input: ObjectInput = {
    layout: { kind: 'objects' },
    typed: changes.input.typed,
    stored: changes.input.stored,
    unit: changes.place.unit ?? 'row',
    async read() {
      const batch = await read();
      const rows = batch?.rows.map((source, index) => {
        count++;
        try {
          return keyed(source);
        } catch (error) {
          throw locate(error, { ...changes.place, line: batch.lines?.[index] ?? count });
        }
      });
      return rows && { rows, lines: batch?.lines };
    },
  };
  const sourceOf = (side: Side, row: Row) => (side.decode(row)[CARGO] as Cargo).source;
  const names = [...new Set(sample.flatMap(Object.keys))];
  return {
    opened: { input, place: changes.place, sample, names, mixesKinds: renaming.key !== undefined },
    lacksTypes: changes.place.unit === 'line' && !changes.sample.every((source) => rules.reader.isEvent(source)),
    columns,
    fitKey(key) {
      key.restExcept?.add(CARGO);
      if (!key.restExcept) keyColumns = key.fields.map(({ path }) => path[0]);
      if (rules.paired) key.fields.push(OCCURRENCE);
    },
    sourceOf,
    editOf: (side, row) => toEdit(sourceOf(side, row), rules, renaming),
    codecFor: (codec) => ({
      encode: (row: Fields) =>
        CARGO in row ? `c${codec.encode((row[CARGO] as Cargo).source as never)}` : `r${codec.encode(row as never)}`,
      decode(stored: string) {
        const row = codec.decode(stored.slice(1)) as Fields;
        return stored[0] === 'c' ? keyed(row) : row;
      },
    }),
  };
}

/**
 * The rows of the first changes. Those that are put in place come first: they are from the diff's other side, which
 * gave untyped keys their type.
 */
async function sampleEdits(
  { input, sample }: Opened,
  editOf: (source: Fields) => Edit,
  { key }: Renaming,
  givesKeyType: boolean,
): Promise<Fields[]> {
  const editsOf = (source: Fields) => {
    try {
      return [editOf(source)];
    } catch {
      // It is reported when the rows are read, with its line.
      return [];
    }
  };
  const showsKey = ({ type, row }: Edit) =>
    type !== 'removed' && key?.every(({ names }) => kindOf(getField(row, names[0])) !== 'null');
  const sources =
    givesKeyType && key && input.typed ? await sampleRows(input, (source) => editsOf(source).every(showsKey)) : sample;
  const edits = sources.flatMap(editsOf);
  return edits.sort((a, b) => Number(a.type === 'removed') - Number(b.type === 'removed')).map(({ row }) => row);
}
