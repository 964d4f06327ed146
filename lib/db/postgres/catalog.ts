import type { Column, ColumnType, Table, TableName } from '../column.js';
import { arrayFit } from './arrays.js';
import type { Connection } from './connection.js';
import { moneyFit } from './money.js';
import { columnType, fitMicroseconds } from './types.js';

export interface PostgresColumn extends Column {
  /** Where the server rounds to the column's type, as for `interval(0)`: the same type without that limit. */
  exactType?: string;
}

export async function findTables(connection: Connection, name: string) {
  const { rows } = await connection.query(
    `SELECT nspname, relname, pg_table_is_visible(c.oid) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
     WHERE lower(relname::text COLLATE "default") = lower($1::text) AND relkind IN ('r', 'p', 'v', 'm', 'f')`,
    [name],
  );
  return rows.map(([schema, name, visible]) => ({ schema, name, isDefault: visible === 't' }));
}

/** Follows each domain and array down to the type that it stands on. */
const COLUMNS = `
  WITH RECURSIVE base AS (
    SELECT attrelid AS relation, attnum AS place, atttypid AS type, atttypmod AS modifier, false AS is_array
    FROM pg_attribute WHERE attrelid = format('%I.%I', $1::text, $2::text)::regclass AND attnum > 0 AND NOT attisdropped
    UNION ALL
    SELECT relation, place, greatest(typbasetype, CASE typtype WHEN 'b' THEN typelem END), greatest(modifier, typtypmod),
      is_array OR typtype = 'b'
    FROM base JOIN pg_type ON oid = type AND (typtype = 'd' OR typinput = 'array_in'::regproc)
  )
  SELECT json_build_object(
    'name', attname, 'type', format_type(atttypid, atttypmod), 'oid', t.oid::bigint, 'modifier', modifier,
    'notNull', attnotnull, 'generated', attgenerated <> '', 'fixed', attidentity = 'a', 'hasDefault', atthasdef,
    'isText', typtype = 'e' OR typname = 'citext', 'isArray', is_array,
    'plainType', format_type(t.oid, -1), 'zero', CASE typname WHEN 'money' THEN 0::money::text END,
    'collates', typname = 'citext' OR EXISTS (SELECT FROM pg_collation WHERE oid = attcollation AND NOT collisdeterministic),
    'inKey', EXISTS (SELECT FROM pg_constraint WHERE conrelid = relation AND contype = 'p' AND place = ANY (conkey)))
  FROM base JOIN pg_type t ON t.oid = type AND typtype <> 'd' AND typinput <> 'array_in'::regproc
  JOIN pg_attribute ON attrelid = relation AND attnum = place
  ORDER BY place`;

/** COPY refuses a view and row security, and passes over rules. */
const TABLE = `
  SELECT json_build_object(
    'isForeign', relkind = 'f', 'needsInsert', relhasrules OR row_security_active(c.oid),
    'selfReferences', ARRAY(
      SELECT json_build_object('cascades', confdeltype = 'c') FROM pg_constraint WHERE conrelid = c.oid AND confrelid = c.oid))
  FROM pg_class c WHERE c.oid = format('%I.%I', $1::text, $2::text)::regclass`;

export async function describe(connection: Connection, { schema, name }: TableName): Promise<Table> {
  const ask = async (sql: string) =>
    (await connection.query(sql, [schema, name])).rows.map(([json]) => JSON.parse(json));
  const facts = await ask(COLUMNS);
  const [{ isForeign, needsInsert, selfReferences }] = await ask(TABLE);
  const columns = facts.map(
    ({ name, type, notNull, generated, fixed, hasDefault, collates, ...base }): PostgresColumn => {
      const item: ColumnType = base.isText ? { kind: 'text' } : columnType(base.oid, base.modifier);
      if (base.zero) item.fit = moneyFit(base.zero);
      const mayRound = item.fit === fitMicroseconds && base.modifier >= 0;
      return {
        ...(base.isArray ? { kind: 'other', fit: arrayFit(item) } : item),
        ...{ name, type, notNull, generated, fixed, collates },
        defaultSql: hasDefault ? 'DEFAULT' : undefined,
        exactType: mayRound ? `${base.plainType}${base.isArray ? '[]' : ''}` : undefined,
      };
    },
  );
  return {
    schema,
    name,
    columns,
    primaryKey: facts.filter(({ inKey }) => inKey).map(({ name }) => name),
    selfReferences,
    needsInsert,
    noRollback: isForeign ? 'it is a foreign table. Sync it on its own server.' : undefined,
  };
}
