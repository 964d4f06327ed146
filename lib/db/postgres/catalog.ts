import { toText } from '../../values/json.js';
import { type Column, type ColumnType, type Fit, integerRange, Misfit, type Table, type TableName } from '../column.js';
import { ROUND_CURE } from '../values/fit-number.js';
import { arrayFit } from './arrays.js';
import type { Connection } from './connection.js';
import { moneyFit } from './money.js';

export interface PostgresColumn extends Column {
  /** Where the server rounds to the column's type, as for `interval(0)`: the same type without that limit. */
  exactType?: string;
}

/** A modifier counts four bytes of header, but for times. Without one it is -1. */
const textLength = (modifier: number) => (modifier < 0 ? undefined : modifier - 4);
const timeScale = (modifier: number) => (modifier < 0 ? 6 : modifier);

function numeric(modifier: number): ColumnType {
  if (modifier < 0) return { kind: 'decimal' };
  // The scale is the low eleven bits, with a sign.
  const scale = ((modifier - 4) << 21) >> 21;
  return { kind: 'decimal', scale, wholeDigits: ((modifier - 4) >> 16) - scale };
}

/** For types that hold times which only the server reads. It rounds them to microseconds. */
const fitMicroseconds: Fit = (value, _type, _reading, round) => {
  const text = toText(value);
  if (round || !/:\d+\.\d{6}0*[1-9]|\.\d{6}0*[1-9]\d* *s/i.test(text)) return text;
  throw new Misfit(`its seconds have more than 6 decimal places. ${ROUND_CURE}`);
};
const holdsTimes = (): ColumnType => ({ kind: 'other', fit: fitMicroseconds });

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
  1186: holdsTimes,
  1266: holdsTimes,
  1700: numeric,
  2950: () => ({ kind: 'uuid' }),
  3802: () => ({ kind: 'json' }),
  3908: holdsTimes,
  3910: holdsTimes,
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

/** Follows each domain and array down to the type that it stands on. `loose` is the column's type with no modifier. */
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
    'loose', format_type(t.oid, -1), 'zero', CASE typname WHEN 'money' THEN 0::money::text END,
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
        exactType: mayRound ? `${base.loose}${base.isArray ? '[]' : ''}` : undefined,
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
