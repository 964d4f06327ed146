import { badOption, quote, RowdiffError } from '../errors.js';
import { holdInput } from '../formats/held-input.js';
import type { ObjectInput, Source } from '../formats/input.js';
import { Scope } from '../scope.js';
import { compileBuilder } from '../values/compile.js';
import { repeatedName } from '../values/names.js';
import { SHARED_TYPES } from './column.js';
import { connect, isBorrowed } from './connect.js';
import { qualified, type Result, type Session } from './dialect.js';
import { databaseFailure } from './failures.js';
import { checkTableName, findTable, tablePlace } from './find-table.js';
import { type Database, dialectOf } from './url.js';
import { decodeValue } from './values/decode.js';

export interface TableOptions {
  /** The table or view to read from a database: `name` or `schema.name`. */
  table?: string;
  /** One SELECT, in place of `table`. */
  query?: string;
  /** Where the rows of your own pool or connection wait. */
  tempDir?: string;
}

export interface TableSource extends Source {
  /** Reads the rest of the rows into `scope`, where they wait. The table is then free to change. */
  detach(scope: Scope): Promise<void>;
}

/** The rows of a table or a query, as of one moment. */
export function tableSource(database: Database, options: TableOptions): TableSource {
  const { table, query, tempDir } = options;
  dialectOf(database);
  if ((table === undefined) === (query === undefined)) {
    throw badOption('a database input needs either "table" (--table) or "query" (--query). Give one of them.');
  }
  /** Resolves when the last piece of work on the input is done. Each waits for the one before. */
  let ready: Promise<ObjectInput> | undefined;
  let isHeld = false;

  function inTurn<T>(scope: Scope, work: (input: ObjectInput) => Promise<T>): Promise<T> {
    const input = ready ?? openRows(database, options, scope).catch(fail);
    const result = input.then(work);
    ready = result.then(() => input);
    ready.catch(() => {});
    return result;
  }

  const detach = (scope: Scope) =>
    inTurn(scope, async (input) => {
      if (!isHeld) await holdInput(input, { tempDir }, scope);
      isHeld = true;
    });

  return {
    file: table === undefined ? 'query' : tablePlace(checkTableName(table)),
    detach,
    async open({ scope }) {
      // A borrowed connection may be needed for another input, or for the writes.
      if (isBorrowed(database)) await detach(scope);
      const input = await inTurn(scope, async (opened) => opened);
      // Rows that were held would count their places from there.
      const read = () => inTurn(scope, () => input.read()).then((batch) => batch && { rows: batch.rows });
      return { ...input, read };
    },
  };
}

function fail(cause: unknown): never {
  throw databaseFailure(cause, 'Check the URL, the server, and the table or query.');
}

async function openRows(database: Database, { table, query = '' }: TableOptions, outer: Scope): Promise<ObjectInput> {
  // The connection is let go at the last row, as the work may go on for long after that.
  const scope = new Scope();
  outer.defer(() => scope.close());
  const session = await connect(database, scope, 'read');
  const { columns, next } =
    table === undefined ? await (session.selectGiven ?? session.select)(query) : await selectTable(session, table);
  const names = columns.map(({ name }) => name);
  const twice = repeatedName(names);
  if (twice !== undefined) {
    throw new RowdiffError('BAD_HEADER', `the result has two columns named ${quote(twice)}. Rename one with AS.`);
  }
  let hasEnded = false;
  const build = compileBuilder(names);
  const decodeRow = (values: unknown[]) => build(values.map((value, at) => decodeValue(columns[at].kind, value)));
  return {
    layout: { kind: 'objects' },
    unit: 'row',
    typed: true,
    stored: true,
    columns: names,
    types: new Map(columns.flatMap(({ name, kind }) => (SHARED_TYPES[kind] ? [[name, SHARED_TYPES[kind]]] : []))),
    async read() {
      if (hasEnded) return undefined;
      const rows = await next().catch(fail);
      hasEnded = !rows;
      if (hasEnded) await scope.close();
      return rows && { rows: rows.map(decodeRow) };
    },
  };
}

async function selectTable(session: Session, name: string): Promise<Result> {
  const { syntax } = session;
  const table = await findTable(session, name);
  const { next } = await session.select(
    `SELECT ${table.columns.map(syntax.value).join(', ')} FROM ${qualified(syntax, table)}`,
  );
  return { columns: table.columns, next };
}
