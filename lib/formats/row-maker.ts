import type { Fields } from '../values/fields.js';

/** Returns what makes a row with these columns, all null. Any of them can then be assigned, "__proto__" too. */
export function rowMaker(columns: readonly string[]): () => Fields {
  const blank = JSON.parse(JSON.stringify(Object.fromEntries(columns.map((name) => [name, null]))));
  return () => ({ ...blank });
}
