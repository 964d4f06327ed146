import { badOption, quote, RowdiffError } from '../../errors.js';
import type { KeyPart } from '../../keys/spec.js';
import { createNaming, nameFinder, unknownColumn } from '../../values/names.js';
import type { Cell, Column, Table } from '../column.js';
import { tablePlace } from '../find-table.js';
import { fitConstant } from './fitting.js';
import type { WriteSettings } from './options.js';

/** A column of the source, and the table's column for it. */
export interface Field {
  source: string;
  column: Column;
}

export interface Constant {
  column: Column;
  cell: Cell;
}

export interface Mapping {
  keys: (Field & { ignoreCase: boolean })[];
  /** The other columns that are written. */
  values: Field[];
  /** The source's columns that have no part in it. */
  unused: string[];
  constants: Constant[];
  /** What marks a row as deleted. */
  mark?: Constant;
}

/** Returns a search for the spelling that `names` has of a name. */
export function spellingIn(names: readonly string[]): (name: string) => string | undefined {
  const find = nameFinder(createNaming(true, [names]), names);
  return (name) => names[find(name)];
}

/** Matches the source's columns with the table's. A source without columns has no rows, and stands for any. */
export function mapColumns(table: Table, names: readonly string[], settings: WriteSettings): Mapping {
  const tableNames = table.columns.map(({ name }) => name);
  const inTable = spellingIn(tableNames);
  const inSource = spellingIn(names);
  const columnsByName = new Map<string | undefined, Column>(table.columns.map((column) => [column.name, column]));
  const columnOf = (option: string, name: string): Column => {
    const column = columnsByName.get(inTable(name));
    if (!column) throw unknownColumn(option, name, tableNames, { file: tablePlace(settings.table) });
    return column;
  };
  const sourceOf = (option: string, name: string): string => {
    if (names.length > 0 && inSource(name) === undefined) throw unknownColumn(option, name, names);
    return inSource(name) ?? name;
  };
  const constantOf = (option: string, [name, value]: [string, unknown]): Constant => {
    const column = columnOf(option, name);
    return { column, cell: fitConstant(option, column, value) };
  };

  const constants = settings.set.map((entry) => constantOf('set', entry));
  const mark = settings.softDelete && constantOf('softDelete', settings.softDelete);
  const given = new Set([...constants, ...(mark ? [mark] : [])].map(({ column }) => column));
  if (given.size < constants.length + (mark ? 1 : 0)) throw badOption('"set" and "softDelete" name one column twice.');
  const renamed = new Map(settings.map.map(([source, name]) => [sourceOf('map', source), columnOf('map', name)]));
  for (const { names: pair } of settings.key ?? []) {
    if (pair[0] !== pair[1]) renamed.set(sourceOf('key', pair[0]), columnOf('key', pair[1]));
  }
  const ignored = new Set(settings.ignore.map((name) => sourceOf('ignore', name)));

  const sources = new Map<Column, string>();
  for (const source of names) {
    const column = renamed.get(source) ?? columnsByName.get(inTable(source));
    const isTaken = column && (given.has(column) || (!renamed.has(source) && [...renamed.values()].includes(column)));
    if (ignored.has(source) && (!column || isTaken)) continue;
    if (!column) throw missingColumn(source, tableNames, settings);
    if (isTaken || sources.has(column)) {
      const problem = `the column ${quote(column.name)} would get both the source's ${quote(source)} and another value.`;
      throw new RowdiffError('COLUMN_CLASH', `${problem} Leave that out with "ignore" (--ignore), or give it a "map".`);
    }
    sources.set(column, source);
  }

  const keys = keyParts(table, settings, given).map(({ names: [first, name], path, ignoreCase }) => {
    if (path && path.length > 1) throw badOption('the key of a table cannot be a "path". Name its columns.');
    const column = (settings.key && renamed.get(inSource(first) ?? first)) || columnOf('key', name);
    const source = sources.get(column) ?? (names.length === 0 ? column.name : undefined);
    if (source === undefined) throw missingKey(column, settings);
    return { source, column, ignoreCase };
  });
  if (new Set(keys.map(({ column }) => column)).size < keys.length) throw badOption('the key names one column twice.');
  const values = [...sources]
    .filter(([column]) => !column.generated && !keys.some((key) => key.column === column))
    .map(([column, source]) => ({ source, column }));
  const used = new Set([...keys, ...values].map(({ source }) => source));
  return { keys, values, unused: names.filter((name) => !used.has(name)), constants, mark };
}

/** Within a slice, a part of the primary key that is set on every row tells no rows apart. */
function keyParts(
  table: Table,
  { key, where }: WriteSettings,
  given: Set<Column>,
): Pick<KeyPart, 'names' | 'path' | 'ignoreCase'>[] {
  if (key) return key;
  const isSet = (name: string) => where !== undefined && [...given].some((column) => column.name === name);
  const names = table.primaryKey.filter((name) => !isSet(name));
  if (names.length === 0) throw badOption(`the table ${quote(table.name)} has no primary key. Name a "key" (--key).`);
  return names.map((name) => ({ names: [name, name], ignoreCase: false }));
}

function missingColumn(source: string, tableNames: string[], { table }: WriteSettings): RowdiffError {
  const { problem } = unknownColumn('source', source, tableNames);
  const cure = 'Give it a "map" (--map), leave it out with "ignore" (--ignore), or add it to the table.';
  return new RowdiffError('UNKNOWN_COLUMN', `${problem} ${cure}`, { file: tablePlace(table) });
}

function missingKey({ name }: Column, { key }: WriteSettings): RowdiffError {
  const problem = `the source has no column for ${quote(name)}, which is in the ${key ? 'key' : 'primary key'}.`;
  return new RowdiffError('UNKNOWN_COLUMN', `${problem} Name another "key" (--key), or give a "map" (--map).`);
}
