import { badOption, quote, RowdiffError } from '../errors.js';
import type { Table } from './column.js';
import type { Session } from './dialect.js';

const PART = '"(?:[^"]|"")+"|`(?:[^`]|``)+`|[^."`]+';
const QUALIFIED = new RegExp(`^(?:(${PART})\\.)?(${PART})$`);

export function checkTableName(name: unknown): string {
  if (typeof name === 'string' && name !== '') return name;
  throw badOption('"table" (--table) must name a table, as in "sales" or "reports.sales".');
}

/** What errors call a table. */
export function tablePlace(name: string): string {
  return `table ${quote(name)}`;
}

/**
 * Finds `name` or `schema.name`, where either part may be quoted. The exact spelling wins, and else any letter case
 * that fits one table alone.
 */
export async function findTable(session: Session, given: string): Promise<Table> {
  const [, first, last] = QUALIFIED.exec(given) ?? [];
  const ways: [string | undefined, string][] = [[undefined, given]];
  if (last !== undefined && last !== given) ways.push([first && unquote(first), unquote(last)]);
  for (const [schema, name] of ways) {
    const alike = (await session.findTables(name)).filter((table) =>
      schema === undefined ? table.isDefault : table.schema.toLowerCase() === schema.toLowerCase(),
    );
    const exact = alike.find((table) => table.name === name && table.schema === (schema ?? table.schema));
    if (exact || alike.length === 1) return session.describe(exact ?? alike[0]);
    if (alike.length > 1) {
      const names = alike.map((table) => quote(`${table.schema}.${table.name}`)).join(' and ');
      throw new RowdiffError('UNKNOWN_TABLE', `the name fits ${names}. Spell it exactly.`);
    }
  }
  throw new RowdiffError('UNKNOWN_TABLE', 'there is no such table. Check its name and schema, or create it first.');
}

function unquote(part: string): string {
  return /^["`]/.test(part) ? part.slice(1, -1).replaceAll(part[0] + part[0], part[0]) : part;
}
