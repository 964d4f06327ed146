import type { Column, Table, TableName } from '../column.js';
import type { Connection } from './connection.js';
import { syntax } from './syntax.js';
import { columnType, fieldColumn } from './types.js';

export async function findTables(connection: Connection, name: string) {
  const rows = await connection.texts(
    'SELECT table_schema, table_name, DATABASE() FROM information_schema.tables WHERE LOWER(table_name) = LOWER(?)',
    [name],
  );
  return (rows as string[][]).map(([schema, name, current]) => ({ schema, name, isDefault: schema === current }));
}

export async function describe(connection: Connection, { schema, name }: TableName): Promise<Table> {
  const ask = (what: string, from: string, rest = '') =>
    connection.texts(
      `SELECT ${what} FROM information_schema.${from} WHERE table_schema = ? AND table_name = ? ${rest}`,
      [schema, name],
    );
  const [[engine, transactions]] = await ask(
    'engine, transactions',
    'tables LEFT JOIN information_schema.engines USING (engine)',
  );
  const facts = await ask(
    'column_name, column_type, is_nullable, extra, column_key, column_default, collation_name, character_maximum_length',
    'columns',
    'ORDER BY ordinal_position',
  );
  // MariaDB's JSON is text with a check, which only a result names as JSON.
  const all = facts.map(([column]) => syntax.name(column as string));
  const result = await connection.stream(`SELECT ${all} FROM ${syntax.name(schema)}.${syntax.name(name)} LIMIT 0`);
  await result.next();
  const columns = facts.map(
    ([name, type, nullable, extra, , usual, collation, length], index): Column => ({
      name: name as string,
      type: type as string,
      ...(fieldColumn(result.fields[index]).kind === 'json'
        ? { kind: 'json' }
        : columnType(type as string, Number(length), collation)),
      notNull: nullable === 'NO',
      generated: /(?:VIRTUAL|STORED) GENERATED/.test(extra ?? ''),
      collates: collation !== null,
      // MariaDB spells the lack of one as NULL.
      defaultSql: usual === null || usual === 'NULL' ? undefined : 'DEFAULT',
    }),
  );
  const references = await connection.texts(
    `SELECT delete_rule FROM information_schema.referential_constraints WHERE constraint_schema = ? AND table_name = ?
     AND unique_constraint_schema = constraint_schema AND referenced_table_name = table_name`,
    [schema, name],
  );
  const cause = engine
    ? `its engine is ${engine}. Run ALTER TABLE with ENGINE=InnoDB.`
    : 'it is a view. Sync the table under it.';
  return {
    schema,
    name,
    columns,
    primaryKey: columns.filter((_, index) => facts[index][4] === 'PRI').map(({ name }) => name),
    selfReferences: references.map(([rule]) => ({ cascades: rule === 'CASCADE' })),
    noRollback: transactions === 'YES' ? undefined : cause,
  };
}
