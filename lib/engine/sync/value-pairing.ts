// The general way: each value of both sides is given the one spelling that it has in its column, and compared as text.
import type { Cell } from '../../db/column.js';
import { unwritten } from '../../db/failures.js';
import { speller } from '../../db/values/fit.js';
import { fitAll, rowFitter } from '../../db/write/fitting.js';
import type { Field } from '../../db/write/mapping.js';
import type { Target } from '../../db/write/target.js';
import { failAt, type Place } from '../../errors.js';
import type { ObjectBatch, ObjectInput } from '../../formats/input.js';
import { batchReader } from '../../formats/objects.js';
import { compileBuilder } from '../../values/compile.js';
import { getField } from '../../values/fields.js';
import { toText } from '../../values/json.js';
import type { Opened } from '../plan/open.js';
import { type Pairing, placeOfTable, plainSpelling } from './pairing.js';
import type { SourceReadings } from './readings.js';

/** Where a table row keeps its key as stored, if that has another spelling. No database has a column of this name. */
const STORED_KEY = '\0';

export async function valuePairing(target: Target, source: Opened, readings: SourceReadings): Promise<Pairing> {
  const { session, mapping } = target;
  const fields: Field[] = [...mapping.keys, ...mapping.values];
  const keyCount = mapping.keys.length;
  const { typed } = source.input;
  const names = fields.map((field) => field.source);
  const objectOf = compileBuilder(names);

  function opened(place: Place, read: ObjectInput['read']): Opened {
    const columns = [...names, ...mapping.unused];
    const { unit = 'row' } = place;
    const input: ObjectInput = { layout: { kind: 'objects' }, unit, typed, stored: true, columns, read };
    return { input, place, sample: [], names: columns };
  }

  // Text from a file has no type to keep, so in a column of any type it equals a number that is spelled alike.
  const asCompared = <T extends Field>(field: T): T =>
    field.column.kind === 'any' && !typed
      ? { ...field, column: { ...field.column, kind: 'text', settle: undefined } }
      : field;
  const compared = { keys: mapping.keys.map(asCompared), values: mapping.values.map(asCompared) };
  // JSON is written as it came, and respelled only where it differs, unless it is a key.
  const spellers = fields
    .map(asCompared)
    .map(({ column }, index) => (column.kind === 'json' && index >= keyCount ? asStored : speller(column)));
  const keySpellers = mapping.keys.map(({ column }) => (column.kind === 'any' ? speller(column) : asStored));

  const values = fields.map(({ column }) => session.syntax.value(column));
  const result = await session.select(`SELECT ${values.join(', ')} FROM ${target.name} WHERE ${target.isLive}`);
  let tableRows = 0;

  async function readTable(): Promise<ObjectBatch | undefined> {
    const batch = await result.next().catch((cause) => Promise.reject(unwritten(cause, target.settings.table)));
    tableRows += batch?.length ?? 0;
    const rows = batch?.map((stored) => {
      const cells = stored.map((value, index) => spellers[index](value));
      const key = keySpellers.map((spell, part) => spell(stored[part]));
      const row = objectOf(cells);
      if (key.some((cell, part) => cell !== cells[part])) row[STORED_KEY] = key;
      return row;
    });
    return rows && { rows };
  }

  const fitRow = rowFitter(compared, readings.readingOf, target.settings.round);
  const readBatch = batchReader(source.input);
  let sourceRows = 0;
  const jsonParts = [...mapping.keys.keys()].filter((part) => fields[part].column.kind === 'json');

  async function readSource(): Promise<ObjectBatch | undefined> {
    const batch = await readBatch().catch(failAt(source.place));
    if (!batch) return undefined;
    const lines = batch.lines ?? batch.rows.map(() => ++sourceRows);
    const rows = await fitAll(target, { rows: batch.rows, lines }, fitRow, source.place);
    for (const part of jsonParts) for (const cells of rows) cells[part] = spellers[part](cells[part]);
    return { rows: rows.map(objectOf), lines };
  }

  const writers = fields.map((field) => (asCompared(field) === field ? undefined : speller(field.column)));
  return {
    opened: [opened(placeOfTable(target), readTable), opened(source.place, readSource)],
    spelling: plainSpelling(readings.spelling),
    storedKey(side, row) {
      const object = side.decode(row);
      return (object[STORED_KEY] ?? names.slice(0, keyCount).map((name) => getField(object, name))) as Cell[];
    },
    cellsOf(side, row) {
      const object = side.decode(row);
      return names.map((name, index) => writers[index]?.(getField(object, name)) ?? (getField(object, name) as Cell));
    },
    tableRows: () => tableRows,
  };
}

function asStored(value: unknown): Cell {
  return value === null ? null : toText(value);
}
