import { type Column, type ColumnType, integerRange, type Table, type TableName } from '../column.js';
import type { Connection } from './connection.js';

/** A modifier counts four bytes of header, but for times. Without one it is -1. */
const textLength = (modifier: number) => (modifier < 0 ? undefined : modifier - 4);
const timeScale = (modifier: number) => (modifier < 0 ? 6 : modifier);

function numeric(modifier: number): ColumnType {
  if (modifier < 0) return { kind: 'decimal' };
  // The scale is the low eleven bits, with a sign.
  const scale = ((modifier - 4) << 21) >> 21;
  return { kind: 'decimal', scale, wholeDigits: ((modifier - 4) >> 16) - scale };
}

const TYPES_BY_OID: Record<number, (modifier: number) => ColumnType> = {
  16: () => ({ kind: 'boolean' }),
  17: () => ({ kind: 'binary' }),
  20: () => ({ kind: 'integer', range: integerRange(64) }),
  21: () => ({ kind: 'integer', range: integerRange(16) }),
  23: () => ({ kind: 'integer', range: integerRange(32) }),
  25: () => ({ kind: 'text' }),
  114: () => ({ kind: 'json' }),
  700: () => ({ kind: 'float' }),
  701: () => ({ kind: 'double' }),
  1042: (modifier) => ({ kind: 'padded', length: textLength(modifier) }),
  1043: (modifier) => ({ kind: 'text', length: textLength(modifier) }),
  1082: () => ({ kind: 'date' }),
  1083: (modifier) => ({ kind: 'time', scale: timeScale(modifier) }),
  1114: (modifier) => ({ kind: 'timestamp', scale: timeScale(modifier) }),
  1184: (modifier) => ({ kind: 'timestamp', scale: timeScale(modifier) }),
  1700: numeric,
  2950: () => ({ kind: 'uuid' }),
  3802: () => ({ kind: 'json' }),
};

export function columnType(oid: number, modifier: number): ColumnType {
  return TYPES_BY_OID[oid]?.(modifier) ?? { kind: 'other' };
}

export async function findTables(connection: Connection, name: string) {
  const { rows } = await connection.query(
    `SELECT nspname, relname, pg_table_is_visible(c.oid) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
     WHERE lower(relname::text COLLATE "default") = lower($1::text) AND relkind IN ('r', 'p', 'v', 'm', 'f')`,
    [name],
  );
  return rows.map(([schema, name, visible]) => ({ schema, name, isDefault: visible === 't' }));
}

/** Follows each domain down to the type that it stands on. */
const COLUMNS = `
  WITH RECURSIVE base AS (
    SELECT attrelid AS relation, attnum AS place, atttypid AS type, atttypmod AS modifier
    FROM pg_attribute WHERE attrelid = format('%I.%I', $1::text, $2::text)::regclass AND attnum > 0 AND NOT attisdropped
    UNION ALL
    SELECT relation, place, typbasetype, greatest(modifier, typtypmod) FROM base JOIN pg_type ON oid = type AND typtype = 'd'
  )
  SELECT json_build_object(
    'name', attname, 'type', format_type(atttypid, atttypmod), 'oid', t.oid::bigint, 'modifier', modifier,
    'notNull', attnotnull, 'generated', attgenerated <> '', 'fixed', attidentity = 'a', 'hasDefault', atthasdef,
    'isText', typtype = 'e' OR typname = 'citext', 'isArray', typcategory = 'A',
    'collates', typname = 'citext' OR EXISTS (SELECT FROM pg_collation WHERE oid = attcollation AND NOT collisdeterministic),
    'inKey', EXISTS (SELECT FROM pg_constraint WHERE conrelid = relation AND contype = 'p' AND place = ANY (conkey)))
  FROM base JOIN pg_type t ON t.oid = type AND typtype <> 'd' JOIN pg_attribute ON attrelid = relation AND attnum = place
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
    ({ name, type, oid, modifier, notNull, generated, fixed, hasDefault, isText, isArray, collates }): Column => ({
      ...(isText ? { kind: 'text' } : columnType(oid, modifier)),
      ...{ name, type, notNull, generated, fixed, isArray, collates },
      defaultSql: hasDefault ? 'DEFAULT' : undefined,
    }),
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
