// The general way: each value of both sides is given the one spelling that it has in its column, and compared as text.
import type { Cell, Column } from '../../db/column.js';
import { driverMessage } from '../../db/failures.js';
import { tablePlace } from '../../db/find-table.js';
import { speller } from '../../db/values/fit.js';
import { rowFitter } from '../../db/write/fitting.js';
import type { Field } from '../../db/write/mapping.js';
import { type Target, unwritten } from '../../db/write/target.js';
import { locate, type Place, quote, RowdiffError } from '../../errors.js';
import type { ObjectInput } from '../../formats/input.js';
import { objectReader } from '../../formats/objects.js';
import { compileBuilder } from '../../values/compile.js';
import { type Fields, getField } from '../../values/fields.js';
import { toText } from '../../values/json.js';
import type { Opened } from '../plan.js';
import type { Settings } from '../settings.js';
import { type Pairing, plainSpelling } from './pairing.js';
import type { SourceReadings } from './readings.js';

/** Where a table row keeps its key as stored, if that has another spelling. No database has a column of this name. */
const STORED_KEY = '\0';

export async function valuePairing(
  target: Target,
  source: Opened,
  readings: SourceReadings,
  settings: Settings,
): Promise<Pairing> {
  const { session, mapping } = target;
  const fields: Field[] = [...mapping.keys, ...mapping.values];
  const keyCount = mapping.keys.length;
  const { typed } = source.input;
  const names = fields.map((field) => field.source);
  const fail = (cause: unknown) => Promise.reject(unwritten(cause, target.settings));

  const objectOf = compileBuilder(names);

  function opened(place: Place, read: () => Promise<Fields[] | undefined>): Opened {
    const columns = [...names, ...mapping.unused];
    const input: ObjectInput = {
      layout: { kind: 'objects' },
      unit: 'row',
      typed,
      stored: true,
      columns,
      read: () => read().then((rows) => rows && { rows }),
    };
    return { input, place: { ...place, unit: 'row' }, sample: [], names: columns };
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

  async function readTable(): Promise<Fields[] | undefined> {
    const rows = await result.next().catch(fail);
    tableRows += rows?.length ?? 0;
    return rows?.map((stored) => {
      const cells = stored.map((value, index) => spellers[index](value));
      const key = keySpellers.map((spell, part) => spell(stored[part]));
      const row = objectOf(cells);
      if (key.some((cell, part) => cell !== cells[part])) row[STORED_KEY] = key;
      return row;
    });
  }

  const fitRow = rowFitter(compared, readings.readingOf, target.settings.round);
  const readObjects = objectReader(source.input);
  let sourceRows = 0;

  async function readSource(): Promise<Fields[] | undefined> {
    const objects = await readObjects().catch((error) => Promise.reject(locate(error, source.place)));
    if (objects?.length === 0) return readSource();
    const rows = objects?.map((row) => {
      sourceRows++;
      try {
        return fitRow(row);
      } catch (error) {
        throw locate(error, { ...source.place, line: sourceRows, unit: 'row' });
      }
    });
    if (!rows) return undefined;
    for (const [index, { column }] of fields.entries()) {
      const cells = await respell(column, index, rows);
      if (cells) for (const [at, row] of rows.entries()) row[index] = cells[at];
    }
    return rows.map(objectOf);
  }

  function respell(column: Column, index: number, rows: Cell[][]): Promise<Cell[]> | Cell[] | undefined {
    if (column.kind === 'other')
      return session
        .respell?.(
          column,
          rows.map((row) => row[index]),
        )
        .catch((cause) => {
          if (!session.isRowFault(cause)) return fail(cause);
          const problem = `the column ${quote(column.name)} (${column.type}) cannot hold a value: ${driverMessage(cause)}.`;
          throw new RowdiffError('BAD_VALUE', `${problem} Correct the source.`, source.place, { cause });
        });
    return column.kind === 'json' && index < keyCount ? rows.map((row) => spellers[index](row[index])) : undefined;
  }

  const writers = fields.map((field) => (asCompared(field) === field ? undefined : speller(field.column)));
  return {
    opened: [
      opened({ side: 'target', file: tablePlace(target.settings.table) }, readTable),
      opened(source.place, readSource),
    ],
    spelling: plainSpelling(settings.spellings(['source'])[0]),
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
