// The fast way: the table is copied to a CSV file in the source's layout, so the sieve drops most rows unparsed.
import { COMMA, LF } from '../../batch/ascii.js';
import { PLAIN } from '../../batch/spans.js';
import { type ColumnKind, holdsInstants } from '../../db/column.js';
import { rowFitter } from '../../db/write/fitting.js';
import type { Target } from '../../db/write/target.js';
import { locate } from '../../errors.js';
import { BlockReader } from '../../formats/blocks.js';
import { openFileBytes } from '../../formats/bytes.js';
import { delimitedBoundaries } from '../../formats/delimited/boundaries.js';
import type { Cells, DelimitedLayout } from '../../formats/delimited/cells.js';
import type { TextInput } from '../../formats/input.js';
import type { Scope } from '../../scope.js';
import { appendSpill, closeSpillFile, openSpillFile } from '../../spill/file.js';
import type { Settings } from '../options/settings.js';
import type { Opened } from '../plan/open.js';
import { type Pairing, placeOfTable } from './pairing.js';
import type { SourceReadings } from './readings.js';

/** The kinds whose spellings the engine tells apart just as their columns do. */
const KEY_KINDS = new Set<ColumnKind>(['text', 'padded', 'uuid', 'integer', 'boolean', 'date', 'timestamp']);

export async function pairsAsText(target: Target, { input }: Opened, { types, shortcuts }: Settings): Promise<boolean> {
  const { mapping, table, settings } = target;
  const { keys, values } = mapping;
  const columns = [...keys, ...values].map(({ column }) => column);
  return (
    shortcuts &&
    input.layout.kind === 'delimited' &&
    types.size === 0 &&
    keys.every(
      ({ column: { kind, settle } }) => KEY_KINDS.has(kind) && !settle && (kind === 'text' || !settings.round),
    ) &&
    columns.every(({ kind }) => kind !== 'any' && kind !== 'other') &&
    // A row of nulls would be a blank line.
    columns.some(({ name, notNull }) => notNull || table.primaryKey.includes(name)) &&
    !(await hasFarKeys(target))
  );
}

/** Outside these years, the engine would take two spellings of one instant for two keys. */
async function hasFarKeys(target: Target): Promise<boolean> {
  const tests = target.mapping.keys
    .filter(({ column }) => holdsInstants(column))
    .map(({ column }) => `${target.column(column)} NOT BETWEEN '0001-01-01' AND '9999-12-31 23:59:59.999999'`);
  return tests.length > 0 && (await target.count(tests.join(' OR '))) > 0;
}

export async function textPairing(
  target: Target,
  source: Opened,
  readings: SourceReadings,
  settings: Settings,
  scope: Scope,
): Promise<Pairing> {
  const { session, mapping } = target;
  const { names } = source;
  const { types } = readings;
  const columnOf = new Map([...mapping.keys, ...mapping.values].map(({ source, column }) => [source, column]));
  const file = openSpillFile(settings.tempDir);
  scope.defer(() => closeSpillFile(file));
  const tableRows = await session.dump(
    {
      columns: names.map((name) => columnOf.get(name)),
      keys: mapping.keys.map(({ column }) => column),
      from: `${target.name} WHERE ${target.isLive}`,
    },
    (bytes) => {
      scope.check();
      appendSpill(file, bytes);
    },
  );
  const layout = {
    ...(source.input.layout as DelimitedLayout),
    delimiter: COMMA,
    newline: LF,
    padded: false,
    spare: 0,
  };
  const blocks = new BlockReader(openFileBytes(file.fd, scope));
  blocks.boundaries = delimitedBoundaries(layout);
  // The engine chooses its sieve by the length of the first rows.
  await blocks.extend();
  const input: TextInput = { layout, blocks, firstLine: 1, typed: false, stored: true, columns: names, types };
  // Bytes decide only between sides that are read alike, and the table's dates are the same in any order.
  const conventions = new Map(readings.conventions);
  for (const [name, shown] of conventions) conventions.set(name, { ...shown, decimal: shown.decimal && 'point' });
  const keyCells = mapping.keys.map((key) => names.indexOf(key.source));
  const fitRow = rowFitter(mapping, readings.readingOf, target.settings.round);
  return {
    opened: [
      { input, place: placeOfTable(target), sample: [], names, conventions },
      { ...source, conventions: readings.conventions },
    ],
    spelling: readings.spelling,
    storedKey(side, row) {
      const cells = side.cells as Cells;
      cells.split(row);
      return keyCells.map((cell) => cells.text(cell) ?? (cells.forms[cell] === PLAIN ? null : ''));
    },
    cellsOf(side, row) {
      try {
        return fitRow(side.decode(row));
      } catch (error) {
        throw locate(error, side.placeOf(row));
      }
    },
    tableRows: () => tableRows,
  };
}
