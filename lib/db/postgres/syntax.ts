import type { Column } from '../column.js';
import { doubleQuoted, type Syntax } from '../dialect.js';

export const syntax: Syntax = {
  name: doubleQuoted,
  value: ({ name }) => doubleQuoted(name),
  stageName: (_table, name) => `pg_temp.${name}`,
  createStage: (stage, select) => `CREATE TABLE ${stage} AS ${select}`,
  analyzeStage: (stage, keys) => `ANALYZE ${stage} (${keys.join(', ')})`,
  dropStage: (stage) => `DROP TABLE ${stage}`,
  sameText: (left, right) => `${left}::text = ${right}::text COLLATE "C"`,
  delete: ({ table, stage, condition }) => `DELETE FROM ${table} USING ${stage} WHERE ${condition}`,
  update: ({ table, stage, condition }, assignments) =>
    `UPDATE ${table} SET ${assignments.map((pair) => pair.join(' = ')).join(', ')} FROM ${stage} WHERE ${condition}`,
  insertInto: (into, columns) => `INSERT INTO ${into} (${columns.join(', ')}) OVERRIDING SYSTEM VALUE`,
};

/** The column as a CSV file is likely to spell it. Where a file does, its rows are matched without being parsed. */
export function csvValue(column: Column | undefined): string {
  if (!column) return 'NULL';
  const name = doubleQuoted(column.name);
  return column.kind === 'boolean' || column.kind === 'padded' ? `${name}::text` : name;
}
