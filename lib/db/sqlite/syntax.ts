import type { Column } from '../column.js';
import { type Dump, doubleQuoted, type Syntax, standardSyntax } from '../dialect.js';
import type { SqliteTable } from './catalog.js';

export const createSyntax = (policy?: string): Syntax => ({
  ...standardSyntax(policy),
  stageName: (_table, name) => `temp.${name}`,
  sameText: (left, right) => `${left} = ${right} COLLATE BINARY`,
  // SQLite makes an index for a join, but not for NOT EXISTS.
  unmatched: ({ table, stage, condition }) => ({
    first: [],
    condition: `${stage}.rowid NOT IN (SELECT ${stage}.rowid FROM ${stage}, ${table} WHERE ${condition})`,
  }),
  delete({ table, stage, condition }, described) {
    const id = (described as SqliteTable).rowId.map((name) => `${table}.${doubleQuoted(name)}`).join(', ');
    return `DELETE FROM ${table} WHERE (${id}) IN (SELECT ${id} FROM ${stage}, ${table} WHERE ${condition})`;
  },
});

/** A function takes at most 127 arguments. */
const VALUES_A_CALL = 60;

/** A row of CSV as one value. Any column may hold text, so every cell is in quotes but a key's null. */
export function csvLine({ columns, keys }: Dump): string {
  const calls: string[] = [];
  for (let first = 0; first < columns.length; first += VALUES_A_CALL) {
    const some = columns.slice(first, first + VALUES_A_CALL);
    const quotes = some.map((column) => (column && keys.includes(column) ? '' : '"'));
    const cells = some.map((column, at) => {
      const text = column ? csvText(column) : "''";
      // Each argument costs time, so one literal closes this cell and opens the next.
      const after = at + 1 < some.length ? `${quotes[at]},${quotes[at + 1]}` : quotes[at];
      return `${quotes[at] ? text : `'"' || ${text} || '"'`}, '${after}'`;
    });
    calls.push(`concat('${quotes[0]}', ${cells.join(', ')})`);
  }
  return calls.join(" || ',' || ");
}

/** Only `quote` gives every digit of a double, in any version. */
function csvText(column: Column): string {
  const name = doubleQuoted(column.name);
  const text = `replace(${name}, '"', '""')`;
  if (/CHAR|CLOB|TEXT/i.test(column.type)) return text;
  return `CASE typeof(${name}) WHEN 'text' THEN ${text} WHEN 'real' THEN quote(${name})
    WHEN 'blob' THEN '\\x' || lower(hex(${name})) ELSE ${name} END`;
}
