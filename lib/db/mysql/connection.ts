import type { Connection as Client, FieldPacket, Pool, PoolConnection, ResultSetHeader } from 'mysql2';
import { Bell } from '../../bell.js';
import type { Scope } from '../../scope.js';
import type { Purpose } from '../dialect.js';
import { inTransaction, loadDriver } from '../failures.js';
import { escapeStrays } from '../url.js';

export const ALL_ROWS = '18446744073709551615';

/** Each variable of the session that matters, and its value. A result that is not being read must not time out. */
const SETTINGS = {
  time_zone: "'+00:00'",
  character_set_client: 'utf8mb4',
  character_set_results: 'utf8mb4',
  collation_connection: "IF(@@character_set_connection = 'utf8mb4', @@collation_connection, 'utf8mb4_unicode_ci')",
  completion_type: "'NO_CHAIN'",
  sql_select_limit: ALL_ROWS,
  net_write_timeout: '31536000',
  sql_safe_updates: '0',
  // Strict, so that no value is cut to fit, and without the modes that change what a value means.
  sql_mode: `CONCAT(REPLACE(REPLACE(@@sql_mode, 'PAD_CHAR_TO_FULL_LENGTH', ''), 'EMPTY_STRING_IS_NULL', ''),
    ',STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO')`,
};
/** The same for the driver's options. In any other character set, it would drop the high bits of what it sends. */
const OPTIONS = { charsetNumber: 224, typeCast: true, nestTables: false, namedPlaceholders: false, queryFormat: null };
const IN_TRANSACTION = 1;
const NO_BACKSLASH_ESCAPES = 512;
const BATCH_BYTES = 256 * 1024;

export interface Rows {
  fields: FieldPacket[];
  next(): Promise<(Buffer | null)[][] | undefined>;
}

/** A client in a transaction. No work starts on it once the scope has closed. */
export class Connection {
  /** Statements that put a borrowed client back as it was. They run last in, first out. */
  readonly undo: string[] = [];
  /** Whether a backslash in a literal is an escape. */
  hasEscapes = true;
  readonly #client: Client;
  readonly #scope: Scope;
  readonly #changed = new Bell();
  readonly #prepared = new Set<string>();
  /** Gives the client its own options back. */
  #restore: (() => void) | undefined;
  #isBusy = false;
  #isClosed = false;
  #lost: Error | undefined;
  /** Fails the statement at hand. The driver never answers one whose socket was destroyed. */
  #reject: ((error: unknown) => void) | undefined;
  readonly #onError = (error: Error) => {
    this.#lost ??= error;
    this.#changed.ring();
  };

  private constructor(client: Client, scope: Scope) {
    this.#client = client.on('error', this.#onError);
    this.#scope = scope;
  }

  static async open(database: string | object, scope: Scope, purpose: Purpose): Promise<Connection> {
    const connection = await Connection.#obtain(database, scope);
    const assign = (pair: (name: string, value: string) => string) =>
      `SET ${Object.entries(SETTINGS).map(([name, value]) => pair(name, value))}`;
    const { serverStatus } = await connection.run(assign((name) => `@rowdiff_${name} = @@${name}`));
    if (serverStatus & IN_TRANSACTION && purpose === 'write') throw inTransaction();
    connection.#override();
    connection.undo.push(assign((name) => `@@${name} = @rowdiff_${name}`));
    const settled = await connection.run(assign((name, value) => `@@${name} = ${value}`));
    connection.hasEscapes = !(settled.serverStatus & NO_BACKSLASH_ESCAPES);
    if (serverStatus & IN_TRANSACTION) return connection;
    connection.undo.push('ROLLBACK');
    await connection.run(purpose === 'read' ? 'START TRANSACTION READ ONLY' : 'START TRANSACTION');
    return connection;
  }

  static async #obtain(database: string | object, scope: Scope): Promise<Connection> {
    if (typeof database === 'string') {
      const { default: mysql } = await loadDriver(() => import('mysql2'), 'mysql2');
      const password = new URL(database).password ? undefined : process.env.MYSQL_PWD;
      const connection = new Connection(mysql.createConnection({ uri: escapeStrays(database), password }), scope);
      scope.defer(() => connection.#close());
      return connection;
    }
    // mysql2/promise wraps the objects of mysql2.
    const { pool = database, connection: client = database } = database as { pool?: Pool; connection?: Client };
    const pooled =
      'getConnection' in database
        ? await new Promise<PoolConnection>((resolve, reject) =>
            (pool as Pool).getConnection((error, given) => (error ? reject(error) : resolve(given))),
          )
        : undefined;
    const connection = new Connection(pooled ?? (client as Client), scope);
    scope.defer(() => connection.#giveBack(pooled));
    return connection;
  }

  /** With `values`, it is a prepared statement, and they travel apart from it. */
  async run<T = ResultSetHeader>(sql: string, values?: unknown[]): Promise<T> {
    this.#start();
    if (values) this.#prepared.add(sql);
    try {
      return await this.#send(sql, values);
    } finally {
      this.#isBusy = false;
    }
  }

  /** The rows of a prepared statement, each a list of texts. */
  async texts(sql: string, values: unknown[]): Promise<(string | null)[][]> {
    const rows = await this.run<unknown[][]>(sql, values);
    return rows.map((row) => row.map((value) => (value === null ? null : String(value))));
  }

  /** Streams a result, with every value as bytes. */
  async stream(sql: string): Promise<Rows> {
    this.#start();
    const client = this.#client;
    let fields: FieldPacket[] | undefined;
    let rows: (Buffer | null)[][] = [];
    let bytes = 0;
    let failure: Error | undefined;
    let hasEnded = false;
    client
      .query({ sql, rowsAsArray: true, typeCast: false })
      .on('fields', (given: FieldPacket[] | undefined) => {
        fields ??= given;
        this.#changed.ring();
      })
      .on('result', (row: (Buffer | null)[]) => {
        if (this.#isClosed || !Array.isArray(row)) return;
        rows.push(row);
        for (const value of row) bytes += 16 + (value?.length ?? 0);
        if (bytes < BATCH_BYTES) return;
        client.pause();
        this.#changed.ring();
      })
      .on('error', (error: Error) => {
        failure = error;
        this.#changed.ring();
      })
      .on('end', () => {
        hasEnded = true;
        this.#isBusy = false;
        this.#changed.ring();
      });
    const until = async (condition: () => boolean) => {
      while (!(condition() || hasEnded || failure || this.#lost || this.#isClosed)) await this.#changed.wait();
      this.#scope.check();
      if (failure || (this.#lost && !hasEnded)) throw failure ?? this.#lost;
    };
    await until(() => fields !== undefined);
    if (!fields) throw new Error('the statement gives no rows');
    return {
      fields,
      async next() {
        await until(() => bytes >= BATCH_BYTES);
        const batch = rows;
        rows = [];
        bytes = 0;
        client.resume();
        return batch.length > 0 ? batch : undefined;
      },
    };
  }

  #override(): void {
    const client = this.#client as Client & { clientEncoding: string };
    const { config, clientEncoding } = client;
    Object.assign(client, { config: Object.assign(Object.create(config), OPTIONS), clientEncoding: 'utf8' });
    this.#restore = () => Object.assign(client, { config, clientEncoding });
  }

  #start(): void {
    this.#scope.check();
    if (this.#lost) throw this.#lost;
    this.#isBusy = true;
  }

  #send<T>(sql: string, values?: unknown[]): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#lost) throw this.#lost;
      this.#reject = reject;
      const done = (error: Error | null, result: unknown) => (error ? reject(error) : resolve(result as T));
      if (values) this.#client.execute({ sql, rowsAsArray: true }, values as never, done);
      else this.#client.query(sql, done);
    });
  }

  #close(): void {
    this.#isClosed = true;
    this.#changed.ring();
    if (!this.#isBusy) {
      // Not waited for: after a failed login, the driver never calls back.
      this.#client.end(() => {});
      return;
    }
    this.#reject?.(new Error('the connection was closed'));
    // `destroy` only half closes the socket, on which a server that is sending would go on.
    this.#client.destroy();
    (this.#client as unknown as { stream: { destroy(): void } }).stream.destroy();
  }

  /** A pool drops a client that is still at work. The caller's only client has to finish first. */
  async #giveBack(pooled: PoolConnection | undefined): Promise<unknown> {
    if (pooled && this.#isBusy) return this.#close();
    this.#isClosed = true;
    this.#changed.ring();
    this.#client.resume();
    try {
      for (const sql of this.undo.reverse()) await this.#send(sql);
      for (const sql of this.#prepared) this.#client.unprepare({ sql, rowsAsArray: true } as never);
    } catch {
      return pooled?.destroy();
    } finally {
      this.#restore?.();
    }
    this.#client.off('error', this.#onError);
    return pooled?.release();
  }
}
