import { sampleRows } from '../../formats/sample.js';
import type { Conventions } from '../../values/conventions.js';
import { type Fields, getField, setField } from '../../values/fields.js';
import { toText } from '../../values/json.js';
import { kindOf } from '../../values/kind.js';
import { readValue, typeFor } from '../../values/reading.js';
import { Timestamp } from '../../values/timestamp.js';
import type { Opened } from '../plan.js';

/** For each of the columns, the first value that a typed input has in it, if its first rows have one. */
export async function exampleValues({ input }: Opened, columns: Iterable<string>): Promise<Map<string, unknown>> {
  const examples = new Map<string, unknown>([...columns].map((name) => [name, null]));
  const unseen = new Set(examples.keys());
  if (unseen.size === 0) return examples;
  await sampleRows(input, (row) => {
    for (const name of unseen) {
      const value = getField(row, name);
      if (kindOf(value) === 'null') continue;
      examples.set(name, value);
      unseen.delete(name);
    }
    return unseen.size === 0;
  });
  return examples;
}

/**
 * Returns what reads the text in a change as the type that its column has in typed rows, so that these stay typed.
 * Where `keepsSpelling` is true for a column, text that the type would spell otherwise stays text.
 */
export function retyper(
  examples: ReadonlyMap<string, unknown>,
  keepsSpelling: (column: string) => boolean,
  conventionsOf: (column: string) => Conventions,
): (row: Fields, old?: Fields) => Fields {
  return (row, old) => {
    let result = row;
    for (const [name, example] of examples) {
      const text = getField(row, name);
      const oldValue = getField(old, name);
      // Text cannot tell an empty string from null.
      const isSame = oldValue !== undefined && text === (toText(oldValue ?? '') || null);
      if (!isSame && typeof text !== 'string') continue;
      const value = isSame ? oldValue : readLike(text as string, oldValue ?? example, conventionsOf(name));
      if (value === text || (!isSame && keepsSpelling(name) && toText(value) !== text)) continue;
      if (result === row) result = { ...row };
      setField(result, name, value);
    }
    return result;
  };
}

function readLike(text: string, example: unknown, { decimal, dateOrder }: Conventions): unknown {
  if (example instanceof Uint8Array && /^\\x(?:[\da-f]{2})*$/.test(text)) return Buffer.from(text.slice(2), 'hex');
  const value = readValue(text, { emptyIsNull: false, decimal, dateOrder }, typeFor(kindOf(example))) ?? text;
  if (example instanceof Date && value instanceof Timestamp && !value.finerDigits) return new Date(value.epochMs);
  return typeof example === 'bigint' && Number.isSafeInteger(value) ? BigInt(value as number) : value;
}
