import type { Codec } from '../../batch/pack.js';
import type { Row } from '../../batch/row.js';
import { locate } from '../../errors.js';
import { isText, type ObjectBatch, type ObjectInput, type TextInput } from '../../formats/input.js';
import { objectReader } from '../../formats/objects.js';
import { sampleRows } from '../../formats/sample.js';
import type { KeyPlan } from '../../keys/key.js';
import type { Side } from '../../merge/side.js';
import { type Fields, getField, NameCache, setField } from '../../values/fields.js';
import { kindOf } from '../../values/kind.js';
import type { KeyedInput } from '../key-plan.js';
import type { Opened } from '../plan.js';
import { type Edit, type EditRules, refuseFlatRows, toEdit } from './edits.js';
import type { Renaming } from './renaming.js';

/** The changes, as an input that has the columns of the rows that they are applied to. */
export interface ChangeInput {
  opened: KeyedInput;
  /** The columns of the changes so far. */
  columns: Set<string>;
  /** Fits the key that was planned for `opened` to the rows that it really gives. */
  fitKey(key: KeyPlan): void;
  /** The event or flagged row that one of its rows stands for. */
  sourceOf(side: Side, row: Row): Fields;
  editOf(side: Side, row: Row): Edit;
  /** Stores its rows and those of the other input, given a codec that stores rows and events. */
  codecFor(codec: Codec<string>): Codec;
}

/** Flagged rows in delimited text only get another header, and stay bytes. */
export function delimitedChanges(changes: Opened, rules: EditRules, renaming: Renaming): ChangeInput {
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
    columns: new Set(names),
    fitKey() {},
    sourceOf: (side, row) => side.decode(row),
    editOf: (side, row) => ({ ...reader.read(side.decode(row)), occurrence: 1 }) as Edit,
    codecFor: (codec) => codec,
  };
}

/** A name that no column has. Under it, a row of key values carries its change. */
const CARGO = '\0change';

interface Cargo {
  source: Fields;
  occurrence: number;
}

/** Any other changes become objects, each with its key's columns at the top, where the engine finds them. */
export async function objectChanges(
  changes: Opened,
  rules: EditRules,
  renaming: Renaming,
  givesKeyType: boolean,
): Promise<ChangeInput> {
  const sample = await sampleEdits(changes, (source) => toEdit(source, rules, renaming), renaming, givesKeyType);
  const columns = new Set<string>();
  const rowNames = new NameCache();
  const read = batchReader(changes);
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
    columns,
    fitKey(key) {
      key.restExcept?.add(CARGO);
      if (!key.restExcept) keyColumns = key.fields.map(({ path }) => path[0]);
      if (!rules.paired) return;
      const reading = { emptyIsNull: false };
      key.fields.push({
        name: 'occurrence',
        path: [CARGO, 'occurrence'],
        reading,
        descending: false,
        nullsLast: false,
      });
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

function batchReader({ input }: Opened): () => Promise<ObjectBatch | undefined> {
  if (!isText(input)) return () => input.read();
  const read = objectReader(input);
  return async () => {
    for (;;) {
      const lines: number[] = [];
      const rows = await read(lines);
      if (rows?.length !== 0) return rows && { rows, lines };
    }
  };
}
