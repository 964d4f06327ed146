// Code that names a column is several times as fast as code that looks it up. Names enter it only as JSON strings.
import type { Fields } from './fields.js';

/** Returns what makes an object with these columns from a list of their values. */
export function compileBuilder(names: readonly string[]): (values: unknown[]) => Fields {
  const members = names.map((name, index) => {
    const literal = JSON.stringify(name);
    return `${name === '__proto__' ? `[${literal}]` : literal}: values[${index}]`;
  });
  return new Function('values', `return { ${members.join(', ')} };`) as never;
}

/** Returns what tells whether two rows hold the very same value in each pair of columns. A missing name is null. */
export function compileSameness(pairs: (string | undefined)[][]): (left: Fields, right: Fields) => boolean {
  const read = (row: string, name?: string) => (name === undefined ? 'null' : `${row}[${JSON.stringify(name)}]`);
  const tests = pairs.map(([left, right]) => `if (${read('left', left)} !== ${read('right', right)}) return false;`);
  return new Function('left', 'right', `${tests.join('\n')} return true;`) as never;
}
