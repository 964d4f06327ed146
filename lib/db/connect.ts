import type { Scope } from '../scope.js';
import type { Dialect, Purpose, Session } from './dialect.js';
import { type Database, type DialectName, dialectOf } from './url.js';

const DIALECTS: Record<DialectName, () => Promise<Dialect>> = {
  postgres: () => import('./postgres/session.js'),
  mysql: () => import('./mysql/session.js'),
  sqlite: () => import('./sqlite/session.js'),
};

/** For each borrowed connection, the end of the last turn that has been asked for. */
const turns = new WeakMap<object, Promise<unknown>>();

export function isBorrowed(database: Database): database is object {
  return typeof database === 'object' && !(database instanceof URL);
}

export async function connect(database: Database, scope: Scope, purpose: Purpose): Promise<Session> {
  const dialect = await DIALECTS[dialectOf(database)]();
  if (!isBorrowed(database)) return dialect.connect(String(database), scope, purpose);
  const isPool = 'totalCount' in database || 'getConnection' in database;
  if (!isPool) await takeTurn(database, scope);
  return dialect.connect(database, scope, purpose);
}

/** A connection has one transaction at a time. */
async function takeTurn(connection: object, scope: Scope): Promise<void> {
  const earlier = turns.get(connection);
  scope.check();
  const ended = new Promise<void>((end) => scope.defer(end));
  turns.set(connection, earlier ? earlier.then(() => ended) : ended);
  await earlier;
  scope.check();
}
