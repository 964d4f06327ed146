// Without a key, rows match by their whole content. Where a typed column holds several kinds, each cell of untyped
// text must then be given the one kind in which it can find its equal.
import { quote, RowdiffError } from '../errors.js';
import { AmbiguousValue } from './conventions.js';
import { type Kind, kindOf } from './kind.js';
import { isNumeric, parseNumber } from './number.js';
import { foldText, type Reading, readValue, typeFor } from './reading.js';
import { isInstant, Timestamp } from './timestamp.js';

/** All that could be read as a number, an instant, a truth or a nested value, and more. */
const MAY_PARSE = /^(?:.{0,9}$|[[{]|(?=.{0,200}$).*\d|[\d\s.,'’+−e-]+$)/is;
const TRIED: readonly Kind[] = ['number', 'boolean', 'timestamp', 'nested'];
/** A string counts as one for each so many characters, and so many marks count as one string. */
const STRING_LENGTH = 200;
const MARKS_PER_STRING = 8;

/** What a typed column of several kinds holds. Plain data. A set that grew too large is undefined: it may hold anything. */
export interface Mixed {
  column: string;
  /** Whether it is for reading the typed side itself. */
  typed: boolean;
  types: Reading['type'][];
  /** Its strings that could be read as something else. */
  strings: Set<string> | undefined;
  /** The marks of its other values. */
  marks: Set<unknown> | undefined;
}

/** Equal values have the same mark, and few others do. */
function markOf(value: unknown): unknown {
  if (isNumeric(value)) return typeof value === 'number' ? value : Number(String(value));
  if (isInstant(value)) return Timestamp.from(value).epochMs;
  return typeof value === 'boolean' ? value : null;
}

/** Few strings that begin with a letter are anything else, so those are tried. */
function mayParse(text: string): boolean {
  if (!MAY_PARSE.test(text)) return false;
  try {
    return (
      !/^\p{L}/u.test(text) ||
      TRIED.some((kind) => typeof readValue(text, { emptyIsNull: true }, typeFor(kind)) !== 'string')
    );
  } catch (error) {
    if (error instanceof AmbiguousValue) return true;
    throw error;
  }
}

/** Collects what one column holds. */
export class Mixture {
  readonly kinds = new Set<Kind>();
  #strings: Set<string> | undefined = new Set();
  #stringCount = 0;
  #marks: Set<unknown> | undefined = new Set();

  see(value: unknown, mostStrings: number): void {
    const kind = kindOf(value);
    if (kind === 'null' || value === '') return;
    this.kinds.add(kind);
    if (typeof value !== 'string') {
      if (this.#marks && this.#marks.add(markOf(value)).size > mostStrings * MARKS_PER_STRING) this.#marks = undefined;
    } else if (this.#strings?.has(value) === false && mayParse(value.trim())) {
      this.#strings.add(value);
      this.#stringCount += Math.ceil(value.length / STRING_LENGTH);
      if (this.#stringCount > mostStrings) this.#strings = undefined;
    }
  }

  plan(column: string, reading: Reading): Omit<Mixed, 'typed'> {
    const strings = this.#strings && new Set([...this.#strings].map((text) => foldText(text, reading)));
    return { column, types: TRIED.filter((kind) => this.kinds.has(kind)).map(typeFor), strings, marks: this.#marks };
  }
}

/**
 * Like `readValue`. A cell that spells a value exactly is read as that one, though it may equal another too:
 * call `checkMixed` if its row then finds no match.
 */
export function readMixed(given: unknown, reading: Reading, mixed: Mixed): unknown {
  if (mixed.typed) {
    const value = readValue(given, reading, typeFor(kindOf(given)));
    const twin = twinOf(value, reading);
    return holdsString(mixed, twin) ? twin : value;
  }
  const text = readValue(given, reading, 'text') as string | null;
  if (text === null || holdsString(mixed, text)) return text;
  const { values, held } = readingsOf(given, reading, mixed);
  const spelled = held.find((value) => twinOf(value, reading) === text);
  if (spelled !== undefined) return spelled;
  checkMixed(given, reading, mixed, held);
  return held[0] ?? values[0] ?? text;
}

/** Throws on a cell of text that may equal two values which other cells would tell apart. */
export function checkMixed(
  given: unknown,
  reading: Reading,
  mixed: Mixed,
  held = readingsOf(given, reading, mixed).held,
): void {
  const text = readValue(given, reading, 'text') as string | null;
  if (text === null) return;
  const isSure = holdsString(mixed, text)
    ? held.every((value) => twinOf(value, reading) === text)
    : held.length < 2 && !holdsString(mixed, twinOf(held[0], reading));
  if (isSure) return;
  const type = mixed.types.find((each) => each !== 'nested') ?? 'text';
  throw new RowdiffError(
    'AMBIGUOUS_VALUE',
    `the other input has values of several types in ${quote(mixed.column)}, and ${quote(text)} may stand for more than one. ` +
      `Name a "key", or give the column a "type", as in ${quote(`${mixed.column}:${type}`)}.`,
  );
}

function holdsString({ strings }: Mixed, text: string | undefined): boolean {
  return text !== undefined && (strings?.has(text) ?? true);
}

/** What else than a string the cell can be read as, and which of those the column may hold. */
function readingsOf(given: unknown, reading: Reading, { types, marks }: Mixed): { values: unknown[]; held: unknown[] } {
  const values = types.map((type) => readValue(given, reading, type)).filter((each) => typeof each !== 'string');
  return { values, held: values.filter((value) => marks?.has(markOf(value)) ?? true) };
}

/** The string that a text file cannot tell from a number or a truth. Where a column holds both, they count as one. */
function twinOf(value: unknown, reading: Reading): string | undefined {
  if (isNumeric(value)) return foldText(String(parseNumber(String(value)) ?? value), reading);
  return typeof value === 'boolean' ? String(value) : undefined;
}
