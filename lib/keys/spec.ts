import { badOption, oneOf, quote } from '../errors.js';
import { isObject } from '../values/fields.js';
import { VALUE_TYPES, type ValueType } from '../values/reading.js';

export interface KeyPartOptions {
  /** The column, taken literally. A pair gives its name in the first and in the second input. */
  name?: string | readonly [string, string];
  /** The way to a value in nested rows, in place of `name`. */
  path?: readonly string[];
  type?: ValueType;
  order?: 'asc' | 'desc';
  nulls?: 'first' | 'last';
  caseSensitive?: boolean;
}

/** `id`, `a,b`, `id=customer_id`, `$a=$b;$c=$d`, `id:number:desc`, an object, or a list of any of these. */
export type KeySpec = string | KeyPartOptions | readonly (string | KeyPartOptions)[];

export interface KeyPart {
  /** In the first input, and in any other. */
  names: readonly [string, string];
  path?: readonly string[];
  type?: ValueType;
  descending: boolean;
  nullsLast: boolean;
  ignoreCase: boolean;
}

const MODIFIERS = new Map<string, KeyPartOptions>([
  ...VALUE_TYPES.map((type): [string, KeyPartOptions] => [type, { type }]),
  ['asc', { order: 'asc' }],
  ['desc', { order: 'desc' }],
  ['nulls-first', { nulls: 'first' }],
  ['nulls-last', { nulls: 'last' }],
  ['ignore-case', { caseSensitive: false }],
]);

export function parseKey(spec: KeySpec): KeyPart[] {
  const parts = [spec].flat().flatMap((part) => (typeof part === 'string' ? parseText(part) : [part]));
  if (parts.length === 0) throw badOption('the key is empty. Name at least one column, as in "id".');
  return parts.map(checkPart);
}

/** Splits at separators that no backslash escapes, and leaves the escapes in. */
export function splitEscaped(text: string, separators: string): string[] {
  const pieces = [''];
  for (const [token] of text.matchAll(/\\?./gsu)) {
    if (separators.includes(token)) pieces.push('');
    else pieces[pieces.length - 1] += token;
  }
  return pieces.map((piece) => piece.trim());
}

export function unescapeName(name: string): string {
  return name.replace(/\\([\\,;:=$])/g, '$1');
}

function parseText(spec: string): KeyPartOptions[] {
  const malformed = (cause: string) =>
    badOption(
      `the key ${quote(spec)} ${cause}. Write it like "id", "a,b", "id=customer_id" or "id:number:desc", ` +
        'with a backslash before any of , ; : = in a name.',
    );
  // Alone, "$id" is the name of a column.
  const hasSigils = /[=;]/.test(spec);
  const parts = splitEscaped(spec, ',;');
  if (parts.length > 1 && parts.at(-1) === '' && spec.trimEnd().endsWith(';')) parts.pop();
  return parts.map((part) => {
    const [columns, ...modifiers] = splitEscaped(part, ':');
    const names = splitEscaped(columns, '=').map((name) => unescapeName(hasSigils ? name.replace(/^\$/, '') : name));
    if (names.includes('')) throw malformed('has a part with no name');
    if (names.length > 2) throw malformed('has a part with more than two names');
    const options: KeyPartOptions = { name: [names[0], names[1] ?? names[0]] };
    for (const word of modifiers) {
      const modifier = MODIFIERS.get(word.toLowerCase());
      if (!modifier) throw malformed(`has ${quote(word)} where one of ${[...MODIFIERS.keys()].join(', ')} belongs`);
      Object.assign(options, modifier);
    }
    return options;
  });
}

function isPath(path: unknown): path is readonly string[] {
  return Array.isArray(path) && path.length > 0 && path.every((step) => ['string', 'number'].includes(typeof step));
}

function checkPart(part: KeyPartOptions): KeyPart {
  const {
    path,
    name = isPath(path) ? path.join('.') : undefined,
    type,
    order = 'asc',
    nulls = 'first',
    caseSensitive,
  }: KeyPartOptions = isObject(part) ? part : {};
  const names = typeof name === 'string' ? ([name, name] as const) : name;
  const isNamed = Array.isArray(names) && names.length === 2 && names.every((each) => each && typeof each === 'string');
  if (!isNamed || !(path === undefined || isPath(path))) {
    throw badOption(
      'a part of the key names no column. Give it as text, or as an object with a "name" or a "path", which is a list of names.',
    );
  }
  return {
    names: [names[0], names[1]],
    path: path?.map(String),
    type: type && oneOf('The type of a key', type, VALUE_TYPES),
    descending: oneOf('The order of a key', order, ['asc', 'desc']) === 'desc',
    nullsLast: oneOf('"nulls" of a key', nulls, ['first', 'last']) === 'last',
    ignoreCase: caseSensitive === false,
  };
}
