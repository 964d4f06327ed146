import type { Fields } from '../values/fields.js';

export type RowLiteral = (value: (column: number) => unknown) => Fields;

/** An object literal is several times as fast as assigning by name. The names enter the code only as JSON strings. */
export function compileLiteral(columns: readonly string[]): RowLiteral {
  const members = columns.map((name, column) => {
    const literal = JSON.stringify(name);
    return `${name === '__proto__' ? `[${literal}]` : literal}: value(${column})`;
  });
  return new Function('value', `return { ${members.join(', ')} };`) as RowLiteral;
}
