import { LosslessNumber } from 'lossless-json';
import { quote, RowdiffError } from '../errors.js';
import { type Fields, getPath, isPlainObject, setField } from './fields.js';
import { kindOf, parseBytes, scalarText } from './kind.js';
import { checkDepth } from './nesting.js';
import { Timestamp } from './timestamp.js';

/** Each type that JSON lacks, and how a value of it is read back from its text. */
const REVIVERS = {
  undefined: () => undefined,
  number: Number,
  bigint: BigInt,
  decimal: (text: string) => new LosslessNumber(text),
  date: (text: string) => new Date(text),
  timestamp: Timestamp.parse,
  buffer: parseBytes,
  bytes: (text: string) => new Uint8Array(parseBytes(text) ?? []),
};

type NotedType = keyof typeof REVIVERS;
/** Says that the JSON string at this path stands for a value of this type. */
export type Note = [type: NotedType, ...path: string[]];

function notedType(value: unknown): NotedType | undefined {
  if (value === undefined) return 'undefined';
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0) ? undefined : 'number';
  switch (kindOf(value)) {
    case 'number':
      return typeof value === 'bigint' ? 'bigint' : 'decimal';
    case 'timestamp':
      return value instanceof Date ? 'date' : 'timestamp';
    case 'binary':
      return Buffer.isBuffer(value) ? 'buffer' : 'bytes';
    default:
      return undefined;
  }
}

/**
 * Copies `value` with text in place of all that JSON lacks, and adds a note for each.
 * Values for which `keep` is true stay as they are. Throws on a value that could not come back equal.
 */
export function annotate(
  value: unknown,
  notes: Note[],
  keep?: (value: unknown) => boolean,
  path: string[] = [],
): unknown {
  if (keep?.(value)) return value;
  const type = notedType(value);
  if (type) {
    notes.push([type, ...path]);
    return Object.is(value, -0) ? '-0' : scalarText(value);
  }
  if (kindOf(value) !== 'nested') return value;
  const isArray = Array.isArray(value);
  checkDepth(path.length);
  if (!(isArray || isPlainObject(value))) throw unstorable(value, path);
  const copy = isArray ? [] : {};
  for (const name of isArray ? Array.from(value.keys(), String) : Object.keys(value)) {
    path.push(name);
    setField(copy, name, annotate((value as Fields)[name], notes, keep, path));
    path.pop();
  }
  return copy;
}

/** Undoes `annotate`, in place. */
export function revive(root: Fields, notes: readonly Note[]): Fields {
  for (const [type, ...path] of notes) {
    const text = getPath(root, path);
    if (typeof text !== 'string' || !Object.hasOwn(REVIVERS, type)) {
      throw new RowdiffError(
        'BAD_ROW',
        `the type note ${quote([type, ...path].join(' '))} fits no value. Restore the file.`,
      );
    }
    setField(getPath(root, path.slice(0, -1)) as Fields, path[path.length - 1], REVIVERS[type](text));
  }
  return root;
}

function unstorable(value: unknown, path: string[]): RowdiffError {
  const what = `an instance of ${Object(value).constructor?.name}`;
  return new RowdiffError(
    'UNSTORABLE_VALUE',
    `${path.length ? `column ${quote(path[0])} holds` : 'the row is'} ${what}, which would not come back equal from disk. ` +
      'Turn it into plain data, or give a "codec".',
  );
}
