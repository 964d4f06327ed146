// A check that fails throws an error that names the option and the cure.
import { badOption, oneOf, quote } from '../../errors.js';
import { isPlainObject } from '../../values/fields.js';
import type { CompareOptions } from './options.js';

/** The options that change a result without a word if they are passed over. */
const DECISIVE: readonly (keyof CompareOptions)[] = [
  'key',
  'type',
  'duplicates',
  'equalNull',
  'compare',
  'ignore',
  'sharedColumns',
  'tolerance',
  'ignoreCase',
  'null',
  'dateOrder',
];

const stem = (name: string) => name.toLowerCase().replace(/[-_]|s$/g, '');

/** Refuses a slip such as `keys` or `shared_columns`. Other unknown members may be the caller's own. */
export function checkOptionNames(options: object): void {
  for (const name of Object.keys(options)) {
    const meant = DECISIVE.find((known) => known !== name && stem(known) === stem(name));
    if (meant) throw badOption(`there is no option ${quote(name)}. Did you mean ${quote(meant)}?`);
  }
}

export function requireKey(operator: string, options?: { key?: unknown }): void {
  if (options?.key === undefined) throw badOption(`${operator} needs a "key". Name its columns, as in "id".`);
}

export function positiveInteger(option: string, value: unknown): number {
  if (Number.isInteger(value) && (value as number) > 0) return value as number;
  throw badOption(`"${option}" cannot be ${quote(value)}. Give a whole number above zero.`);
}

export function nameList(option: string, names: unknown): readonly string[] {
  if (Array.isArray(names) && names.every((name) => typeof name === 'string')) return names;
  throw badOption(`"${option}" must be a list of names, as in ["a", "b"].`);
}

export function listOf<T extends string>(option: string, names: unknown, allowed: readonly T[]): T[] {
  return nameList(option, names).map((name) => oneOf(`An item of "${option}"`, name, allowed));
}

export function yesOrNo(option: string, value: unknown): boolean {
  if (typeof (value ?? false) === 'boolean') return value === true;
  throw badOption(`"${option}" must be true or false.`);
}

export function parseSize(option: string, size: unknown): number {
  const [, amount, unit] =
    /^(\d+(?:\.\d+)?) ?([kmg]?)(?:i?b)?$/i.exec(typeof size === 'object' ? '' : String(size)) ?? [];
  const bytes = Math.floor(Number(amount) * 1024 ** (unit ? 'kmg'.indexOf(unit.toLowerCase()) + 1 : 0));
  if (bytes >= 1) return bytes;
  throw badOption(`"${option}" cannot be ${quote(size)}. Give a size such as 64MB or 2GB.`);
}

export function byColumn<T>(
  option: string,
  given: unknown = {},
  check: (name: string, value: unknown) => T,
): Map<string, T> {
  if (!isPlainObject(given)) throw badOption(`"${option}" must be an object with a member for each column.`);
  return new Map(Object.entries(given).map(([name, value]) => [name, check(name, value)]));
}
