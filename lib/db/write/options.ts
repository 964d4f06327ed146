import { badOption, oneOf, quote } from '../../errors.js';
import { type KeyPart, type KeySpec, parseKey } from '../../keys/spec.js';
import { type Fields, isPlainObject } from '../../values/fields.js';
import { checkTableName } from '../find-table.js';
import { type Database, dialectOf } from '../url.js';

export const WRITE_TYPES = ['added', 'changed', 'removed'] as const;
export type WriteType = (typeof WRITE_TYPES)[number];

export interface TargetOptions {
  target: Database;
  /** `name` or `schema.name`. */
  table: string;
  /** By default the primary key. In `a=b`, the source's name comes first. */
  key?: KeySpec;
  /** The table's column for each column of the source that has another name. */
  map?: Readonly<Record<string, string>>;
  /** Columns that are not compared. Those that the table lacks are left out. */
  ignore?: readonly string[];
  /** An SQL condition: the slice of the table that the source stands for. */
  where?: string;
  /** Values for every row that is written. */
  set?: Readonly<Fields>;
  /** The types of change to write. By default all. */
  only?: readonly WriteType[];
  /** One column and the value that marks a row, in place of deleting it. */
  softDelete?: Readonly<Fields>;
  /** A count of rows, or a share of the table such as `10%`. */
  maxDeletes?: number | string;
  /** Rounds a value to its column's scale, where it would be an error. */
  round?: boolean;
  /** Finds the changes, and writes none. */
  dryRun?: boolean;
  tempDir?: string;
}

export interface DeleteLimit {
  amount: number;
  isPercent: boolean;
}

/** The options, checked and with their defaults. */
export interface WriteSettings extends Pick<TargetOptions, 'target' | 'table' | 'where' | 'tempDir'> {
  key?: KeyPart[];
  map: [source: string, column: string][];
  ignore: readonly string[];
  set: [column: string, value: unknown][];
  only: ReadonlySet<WriteType>;
  softDelete?: [column: string, value: unknown];
  maxDeletes?: DeleteLimit;
  round: boolean;
  dryRun: boolean;
}

export function checkTarget(options: TargetOptions): WriteSettings {
  const { target, where, tempDir, only = WRITE_TYPES, ignore = [], maxDeletes } = options;
  if (target === undefined)
    throw badOption('"target" is missing. Give a URL such as "sqlite:shop.db", or your own pool.');
  dialectOf(target);
  if ((options as { equalNull?: boolean }).equalNull === false) {
    throw badOption('"equalNull" cannot be false here: a row with a null key would be replaced on every run.');
  }
  if (where !== undefined && (typeof where !== 'string' || where.trim() === '')) {
    throw badOption(`"where" must be an SQL condition, as in "region = 'EU'".`);
  }
  if (!Array.isArray(only) || only.length === 0)
    throw badOption('"only" must list some of added, changed and removed.');
  if (!Array.isArray(ignore)) throw badOption('"ignore" must be a list of names, as in ["a", "b"].');
  const marks = byColumn('softDelete', options.softDelete);
  if (options.softDelete && marks.length !== 1)
    throw badOption('"softDelete" takes one column, as in { deleted: true }.');
  return {
    target,
    table: checkTableName(options.table),
    where,
    tempDir,
    key: options.key === undefined ? undefined : parseKey(options.key),
    map: byColumn('map', options.map).map(([source, column]) => [source, String(column)]),
    ignore,
    set: byColumn('set', options.set),
    only: new Set(only.map((type) => oneOf('An item of "only"', type, WRITE_TYPES))),
    softDelete: marks[0],
    maxDeletes: maxDeletes === undefined ? undefined : parseLimit(String(maxDeletes)),
    round: Boolean(options.round),
    dryRun: Boolean(options.dryRun),
  };
}

function byColumn(option: string, given: unknown = {}): [string, unknown][] {
  if (!isPlainObject(given)) throw badOption(`"${option}" must be an object with a member for each column.`);
  return Object.entries(given);
}

function parseLimit(text: string): DeleteLimit {
  if (/^(?:\d+|Infinity|\d+(?:\.\d+)?%)$/.test(text))
    return { amount: Number.parseFloat(text), isPercent: text.endsWith('%') };
  throw badOption(
    `"maxDeletes" (--max-deletes) cannot be ${quote(text)}. Give a count such as 100, or a share such as 10%.`,
  );
}
