import { type Kind, kindOf } from './kind.js';
import { foldText, type Reading, readValue, typeFor } from './reading.js';

/** All that could be read as a number, an instant, a truth or a nested value, and more. */
const MAY_PARSE = /^(?=.{0,200}$)(?:.{0,9}$|\s*[[{]|.*\d)/s;
/** Numbers come first, as 1 and 0 are also truths. */
const TRIED: readonly Kind[] = ['number', 'boolean', 'timestamp', 'nested'];

/** How to put a column of several kinds in a key that untyped text has to match. Plain data. */
export interface Mixed {
  /** Text is read as the first of these that fits. */
  types: Reading['type'][];
  /** The column holds these as text, so they stay text. */
  literals: Set<string>;
}

/** The kinds of value in one column. */
export class Mixture {
  readonly kinds = new Set<Kind>();
  /** Undefined once there have been too many. */
  #literals: Set<string> | undefined = new Set();

  see(value: unknown, mostLiterals: number): void {
    const kind = kindOf(value);
    if (kind === 'null' || value === '') return;
    this.kinds.add(kind);
    if (!this.#literals || typeof value !== 'string' || !MAY_PARSE.test(value)) return;
    if (this.#literals.add(value).size > mostLiterals) this.#literals = undefined;
  }

  /** With too many literals to keep, all is text: that may tell two spellings apart, but never hides a difference. */
  plan(reading: Reading): Mixed {
    const kinds = this.#literals ? TRIED.filter((kind) => this.kinds.has(kind)) : [];
    const literals = [...(this.#literals ?? [])].map((text) => foldText(text, reading));
    return { types: kinds.map(typeFor), literals: new Set(literals) };
  }
}

/** Like `readValue`. A value and its own text always come out the same. */
export function readMixed(given: unknown, reading: Reading, { types, literals }: Mixed): unknown {
  const text = readValue(given, reading, 'text');
  if (text === null || literals.has(text as string)) return text;
  for (const type of types) {
    const value = readValue(given, reading, type);
    if (typeof value !== 'string') return value;
  }
  return text;
}
