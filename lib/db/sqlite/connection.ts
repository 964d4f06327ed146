import { setTimeout } from 'node:timers/promises';
import type { Database } from 'better-sqlite3';
import type { Scope } from '../../scope.js';
import type { Purpose } from '../dialect.js';
import { inTransaction, loadDriver } from '../failures.js';
import { sqliteFile } from '../url.js';

const RETRY_MS = 20;
/** A write that outgrows the cache locks readers out, unless the database is in WAL mode. */
const WRITE_CACHE_KB = 48 * 1024;

/** A database in a transaction. No work starts on it once the scope has closed. */
export class Connection {
  readonly #db: Database;
  readonly #scope: Scope;

  private constructor(db: Database, scope: Scope) {
    this.#db = db;
    this.#scope = scope;
  }

  static async open(database: string | object, scope: Scope, purpose: Purpose): Promise<Connection> {
    const db = typeof database === 'string' ? await openFile(database, scope) : (database as Database);
    const connection = new Connection(db, scope);
    if (purpose === 'read') return connection;
    if (db.inTransaction) throw inTransaction();
    if (db !== database) await connection.use(() => db.pragma(`cache_size = -${WRITE_CACHE_KB}`));
    scope.defer(() => db.inTransaction && db.exec('ROLLBACK'));
    db.exec('BEGIN');
    return connection;
  }

  /** Runs `work`, and again for as long as another connection has the file locked. That one may be in this process. */
  async use<T>(work: (db: Database) => T): Promise<T> {
    for (await this.#scope.breathe(); ; await setTimeout(RETRY_MS)) {
      this.#scope.check();
      try {
        return work(this.#db);
      } catch (error) {
        if (!/^SQLITE_BUSY(?:_RECOVERY)?$/.test(Object(error).code)) throw error;
      }
    }
  }

  all<Row>(sql: string, ...values: unknown[]): Promise<Row[]> {
    return this.use((db) =>
      db
        .prepare<unknown[], Row>(sql)
        .safeIntegers(false)
        .all(...values),
    );
  }
}

async function openFile(url: string, scope: Scope): Promise<Database> {
  const { default: Sqlite } = await loadDriver(() => import('better-sqlite3'), 'better-sqlite3@12');
  // Not read-only even for reading, or the journal that a killed writer left could not be rolled back.
  const db = new Sqlite(sqliteFile(url), { fileMustExist: true, timeout: 0 });
  scope.defer(() => db.close());
  return db;
}
