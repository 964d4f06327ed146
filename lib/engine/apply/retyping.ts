// Text in changes is read as the type that its column has in typed rows, so that these stay typed.
import { sampleRows } from '../../formats/sample.js';
import type { Conventions } from '../../values/conventions.js';
import { type Fields, getField, setField } from '../../values/fields.js';
import { toText } from '../../values/json.js';
import { kindOf, parseBytes } from '../../values/kind.js';
import { readValue, typeFor } from '../../values/reading.js';
import { isInstant, Timestamp } from '../../values/timestamp.js';
import type { Opened } from '../plan/open.js';
import type { ChangeInput } from './change-input.js';

/** How the text of one column is read. */
export interface Retyping extends Conventions {
  /** A value of the column's type, if anything shows one. */
  example?: unknown;
  /** Text that the type would spell otherwise stays text. */
  keepsSpelling: boolean;
}

const GUESSES = [0, true, new Date(0), new Timestamp(0), [], Buffer.of()];
/** Under these no text is ambiguous. */
const ANY_CONVENTIONS = { decimal: 'point', dateOrder: 'dmy' } as const;

/** The columns in which text from the changes may stand for a value of another type. */
export async function planRetypings(
  before: Opened,
  { opened, lacksTypes }: ChangeInput,
  keyNames: readonly string[],
  retypingOf: (column: string) => Retyping,
): Promise<Map<string, Retyping>> {
  // Even events hold text where the diff's other side was untyped, and keys must then be made alike.
  const names = !before.input.typed ? [] : lacksTypes ? opened.names : keyNames;
  const columns = new Map(names.map((name) => [name, retypingOf(name)]));
  await findExamples(before, columns);
  if (!opened.input.typed) return guessExamples(opened, columns);
  const isLackedByJson = (value: unknown) => isInstant(value) || value instanceof Uint8Array;
  return new Map([...columns].filter(([name, { example }]) => keyNames.includes(name) || isLackedByJson(example)));
}

/** Gives each column the first value that the first rows of a typed input have in it. */
async function findExamples({ input }: Opened, columns: ReadonlyMap<string, Retyping>): Promise<void> {
  const unseen = new Map(columns);
  if (unseen.size === 0) return;
  await sampleRows(input, (row) => {
    for (const [name, column] of unseen) {
      column.example = getField(row, name) ?? undefined;
      if (column.example !== undefined) unseen.delete(name);
    }
    return unseen.size === 0;
  });
}

/** Gives a column without an example the type, if any, that writes its first cells just as they stand. */
async function guessExamples({ input }: Opened, columns: Map<string, Retyping>): Promise<Map<string, Retyping>> {
  const unknown = [...columns].filter(([, { example }]) => example === undefined);
  const rows = unknown.length > 0 ? await sampleRows(input, () => false) : [];
  for (const [name] of unknown) {
    const texts = rows.map((row) => getField(row, name)).filter((text) => typeof text === 'string');
    const writes = (example: unknown, text: string) => {
      const value = readLike(text, example, ANY_CONVENTIONS);
      return value !== text && toText(value) === text;
    };
    const example = GUESSES.find((guess) => texts.every((text) => writes(guess, text)));
    columns.set(name, { ...ANY_CONVENTIONS, example, keepsSpelling: true });
  }
  return columns;
}

/** The row itself, if no value changes. `old` is the row that it replaces. */
export function retype(row: Fields, old: Fields, columns: ReadonlyMap<string, Retyping>): Fields {
  let result = row;
  for (const [name, column] of columns) {
    const given = getField(row, name);
    const value = retypeValue(given, getField(old, name), column);
    if (value === given) continue;
    if (result === row) result = { ...row };
    setField(result, name, value);
  }
  return result;
}

function retypeValue(given: unknown, old: unknown, column: Retyping): unknown {
  // An empty cell stands for both "" and null.
  if (old !== undefined && given === (toText(old ?? '') || null)) return old;
  if (typeof given !== 'string') return given;
  const value = readLike(given, old ?? column.example, column);
  return column.keepsSpelling && toText(value) !== given ? given : value;
}

function readLike(text: string, example: unknown, { decimal, dateOrder }: Conventions): unknown {
  if (example instanceof Uint8Array) return parseBytes(text) ?? text;
  const value = readValue(text, { emptyIsNull: false, decimal, dateOrder }, typeFor(kindOf(example))) ?? text;
  if (example instanceof Date && value instanceof Timestamp && !value.finerDigits) return new Date(value.epochMs);
  return typeof example === 'bigint' && Number.isSafeInteger(value) ? BigInt(value as number) : value;
}
