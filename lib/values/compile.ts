// Code that names a column is several times as fast as code that looks it up. Names enter it only as JSON strings.
import type { Fields } from './fields.js';

const USES_BEFORE_COMPILING = 100;

/** Returns what makes an object with these columns from a list of their values. */
export function compileBuilder(names: readonly string[]): (values: unknown[]) => Fields {
  const members = names.map((name, index) => {
    const literal = JSON.stringify(name);
    return `${name === '__proto__' ? `[${literal}]` : literal}: values[${index}]`;
  });
  return new Function('values', `return { ${members.join(', ')} };`) as never;
}

/** Tells whether two rows hold the very same value in each pair of columns. A missing name is null. */
export class Sameness {
  readonly #pairs: (string | undefined)[][];
  #compiled: ((left: Fields, right: Fields) => boolean) | undefined;
  #uses = 0;

  constructor(pairs: (string | undefined)[][]) {
    this.#pairs = pairs;
  }

  /** A shortcut: it says false until it has been asked often enough for compiling to pay. */
  holds(left: Fields, right: Fields): boolean {
    if (this.#compiled) return this.#compiled(left, right);
    if (++this.#uses === USES_BEFORE_COMPILING) this.#compile();
    return false;
  }

  #compile(): void {
    const read = (row: string, name?: string) => (name === undefined ? 'null' : `${row}[${JSON.stringify(name)}]`);
    const tests = this.#pairs.map(
      ([left, right]) => `if (${read('left', left)} !== ${read('right', right)}) return false;`,
    );
    this.#compiled = new Function('left', 'right', `${tests.join('\n')} return true;`) as never;
  }
}
