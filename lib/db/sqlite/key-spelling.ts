// SQLite has no type for times or UUIDs. It keeps the text that it was given, and compares that.
import type { Column, ColumnKind } from '../column.js';
import { doubleQuoted, STAGE, type Stage } from '../dialect.js';
import { speller } from '../values/fit.js';
import type { Connection } from './connection.js';

const FREELY_SPELLED: ColumnKind[] = ['timestamp', 'date', 'time', 'uuid', 'boolean'];

export function keyAligner(
  connection: Connection,
  table: string,
  keys: readonly Column[],
): ((stage: Stage) => Promise<unknown>) | undefined {
  const isFree = ({ kind }: Column) => FREELY_SPELLED.includes(kind);
  if (!keys.some(isFree)) return undefined;
  const spellers = keys.map(speller);
  const spell = (part: bigint, value: unknown) => spellers[Number(part)](value);
  const each = (sql: (part: number) => string, joint = ', ') => keys.map((_, part) => sql(part)).join(joint);
  const stored = (part: number) => doubleQuoted(keys[part].name);
  const usual = (part: number) => (isFree(keys[part]) ? `rowdiff_spell(${part}, ${stored(part)})` : stored(part));
  // Without the index, a key of several parts would be looked up by only some of them.
  return ({ name, columns }: Stage) =>
    connection.use((db) =>
      db.function('rowdiff_spell', { safeIntegers: true }, spell).exec(
        `CREATE INDEX temp.rowdiff_keys ON ${STAGE} (${each((part) => columns[part].name)});
         WITH rowdiff_odd AS MATERIALIZED (
           SELECT ${each((part) => `${stored(part)} AS stored_${part}, ${usual(part)} AS usual_${part}`)} FROM ${table}
           WHERE ${each((part) => `${usual(part)} IS NOT ${stored(part)} COLLATE BINARY`, ' OR ')})
         UPDATE ${name} SET ${each((part) => `${columns[part].name} = stored_${part}`)} FROM rowdiff_odd
         WHERE ${each((part) => `${columns[part].name} IS usual_${part}`, ' AND ')};
         DROP INDEX temp.rowdiff_keys`,
      ),
    );
}
