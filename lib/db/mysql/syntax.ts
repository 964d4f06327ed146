import type { Cell, Column } from '../column.js';
import type { Syntax } from '../dialect.js';

/** An index holds so many bytes, and at most sixteen columns. */
const INDEXED_CHARACTERS = 600;
const INDEXED_COLUMNS = 16;
/** A column of each stage, for marking the rows that the table has. */
const FOUND = 'rowdiff_found';

const name = (identifier: string) => `\`${identifier.replaceAll('`', '``')}\``;

export const isBits = ({ type }: Column) => type.startsWith('bit');

export const syntax: Syntax = {
  name,
  // A FLOAT on its own is printed to six digits.
  value: (column) =>
    column.kind === 'float' && column.scale === undefined ? `${name(column.name)} + 0e0` : name(column.name),
  // A connection need not have a database of its own.
  stageName: ({ schema }, stage) => `${name(schema)}.${stage}`,
  // Without an index on either side, a join would be quadratic.
  createStage: (stage, select, keys) =>
    `CREATE TEMPORARY TABLE ${stage} (${[`${FOUND} BOOL`, ...stageIndex(keys)]}) ${select}`,
  dropStage: (stage) => `DROP TEMPORARY TABLE IF EXISTS ${stage}`,
  sameText: (left, right) => `CAST(${left} AS BINARY) = CAST(${right} AS BINARY)`,
  // NOT EXISTS would scan the table for each row. A join uses the stage's index.
  unmatched: ({ table, stage, condition }) => ({
    first: [`UPDATE ${stage} SET ${FOUND} = NULL`, `UPDATE ${table}, ${stage} SET ${FOUND} = 1 WHERE ${condition}`],
    condition: `${FOUND} IS NULL`,
  }),
  delete: ({ table, stage, condition }) => `DELETE ${table} FROM ${table}, ${stage} WHERE ${condition}`,
  update({ table, stage, condition }, assignments) {
    const pairs = assignments.map(([column, value]) => `${table}.${name(column.name)} = ${value}`);
    return `UPDATE ${table}, ${stage} SET ${pairs} WHERE ${condition}`;
  },
  insertInto: (into, columns) => `INSERT INTO ${into} (${columns.map((column) => name(column.name))})`,
};

function stageIndex(keys: readonly Column[]): string[] {
  const indexed = keys.filter(({ kind }) => kind !== 'json').slice(0, INDEXED_COLUMNS);
  const most = Math.floor(INDEXED_CHARACTERS / indexed.length);
  const parts = indexed.map((column) => {
    const [, isString, size = 255] = /^\w*(char|binary|text|blob)(?:\((\d+))?/.exec(column.type) ?? [];
    return isString ? `${name(column.name)}(${Math.min(Number(size), most)})` : name(column.name);
  });
  return parts.length > 0 ? [`KEY (${parts.join(', ')})`] : [];
}

/** The rows after VALUES, from the cells of one row after another. The server's mode says if a backslash is an escape. */
export function valueRows(columns: readonly Column[], cells: readonly Cell[], hasEscapes: boolean): string {
  const special = hasEscapes ? /['\\]/g : /'/g;
  const text = (cell: string) => `'${cell.search(special) < 0 ? cell : cell.replace(special, '$&$&')}'`;
  const literals = columns.map((column) => {
    if (column.kind === 'binary') return (cell: string) => `X${text(cell.slice(2))}`;
    // As text, 0 is a character to the one and 2000 to the other.
    return isBits(column) || column.type.startsWith('year')
      ? (cell: string) => `CAST(${text(cell)} AS UNSIGNED)`
      : text;
  });
  const rows: string[] = [];
  for (let at = 0; at < cells.length; at += columns.length) {
    const row = cells.slice(at, at + columns.length);
    rows.push(row.map((cell, index) => (cell === null ? 'NULL' : literals[index](cell))).join());
  }
  return `(${rows.join('),(')})`;
}

/** A row of CSV as one value. It is bytes, so that columns of any collations can be joined. */
export function csvLine(columns: readonly (Column | undefined)[]): string {
  return `CONCAT_WS(_binary',', ${columns.map((column) => (column ? `IFNULL(${csvValue(column)}, '')` : "''")).join(', ')})`;
}

function csvValue(column: Column): string {
  const value = syntax.value(column);
  if (isBits(column)) return `${value} + 0`;
  // Whether a backslash in a literal is an escape depends on the server's mode.
  if (column.kind === 'binary') return `CONCAT(X'5C78', LOWER(HEX(${value})))`;
  if (!['text', 'padded', 'json'].includes(column.kind)) return `CONCAT(${value})`;
  return `CONCAT('"', REPLACE(CONVERT(${value} USING utf8mb4), '"', '""'), '"')`;
}
