import type { Column } from '../column.js';
import { doubleQuoted, type Syntax, standardSyntax } from '../dialect.js';

const standard = standardSyntax();

export const syntax: Syntax = {
  ...standard,
  stageName: (_table, name) => `pg_temp.${name}`,
  analyzeStage: (stage, keys) => `ANALYZE ${stage} (${keys.map(standard.value)})`,
  sameText: (left, right) => `${left}::text = ${right}::text COLLATE "C"`,
  delete: ({ table, stage, condition }) => `DELETE FROM ${table} USING ${stage} WHERE ${condition}`,
  insertInto: (into, columns) => `${standard.insertInto(into, columns)} OVERRIDING SYSTEM VALUE`,
};

/** The column as a CSV file is likely to spell it. Where a file does, its rows are matched without being parsed. */
export function csvValue(column: Column | undefined): string {
  if (!column) return 'NULL';
  const name = doubleQuoted(column.name);
  return column.kind === 'boolean' || column.kind === 'padded' ? `${name}::text` : name;
}
