import type { Column } from '../column.js';
import { doubleQuoted, type Syntax } from '../dialect.js';
import type { SqliteTable } from './catalog.js';

/** `policy` follows INSERT and UPDATE. */
export const createSyntax = (policy = ''): Syntax => ({
  name: doubleQuoted,
  value: ({ name }) => doubleQuoted(name),
  stageName: (_table, name) => `temp.${name}`,
  createStage: (stage, select) => `CREATE TABLE ${stage} AS ${select}`,
  dropStage: (stage) => `DROP TABLE ${stage}`,
  sameText: (left, right) => `${left} = ${right} COLLATE BINARY`,
  delete({ table, stage, condition }, described) {
    const id = (described as SqliteTable).rowId.map((name) => `${table}.${doubleQuoted(name)}`).join(', ');
    return `DELETE FROM ${table} WHERE (${id}) IN (SELECT ${id} FROM ${stage}, ${table} WHERE ${condition})`;
  },
  update: ({ table, stage, condition }, assignments) =>
    `UPDATE${policy} ${table} SET ${assignments.map((pair) => pair.join(' = ')).join(', ')} FROM ${stage} WHERE ${condition}`,
  insertInto: (into, columns) => `INSERT${policy} INTO ${into} (${columns.join(', ')})`,
});

/** The values of a row of CSV. Any column may hold any type, and only `quote` gives every digit of a double. */
export function csvValue(column: Column | undefined): string {
  if (!column) return "''";
  const name = doubleQuoted(column.name);
  return `CASE typeof(${name}) WHEN 'text' THEN concat('"', replace(${name}, '"', '""'), '"') WHEN 'integer' THEN ${name}
    WHEN 'real' THEN quote(${name}) WHEN 'blob' THEN '\\x' || lower(hex(${name})) ELSE '' END`;
}
