import type { Client, Pool, PoolClient, QueryArrayResult } from 'pg';
import type { Scope } from '../../scope.js';
import type { Purpose } from '../dialect.js';
import { inTransaction, loadDriver } from '../failures.js';
import { escapeStrays } from '../url.js';

export const PACKAGES = 'pg pg-copy-streams';

/** The driver's own parsers lose precision and shift dates. */
const AS_TEXT = { getTypeParser: () => (text: string) => text };

const SETTINGS = [
  "TimeZone = 'UTC'",
  "DateStyle = 'ISO'",
  "IntervalStyle = 'postgres'",
  "bytea_output = 'hex'",
  'extra_float_digits = 3',
  "client_encoding = 'UTF8'",
  'cursor_tuple_fraction = 1',
  'idle_in_transaction_session_timeout = 0',
]
  .map((setting) => `SET LOCAL ${setting}`)
  .join('; ');

/** A client in a transaction. Its work runs one piece at a time, and none starts once the scope has closed. */
export class Connection {
  readonly #client: Client;
  readonly #scope: Scope;
  #last: Promise<unknown> = Promise.resolve();
  #pending = 0;
  #lost: Error | undefined;
  /** What ends the transaction, while there is one. */
  #undo: string | undefined;
  readonly #onError = (error: Error) => {
    this.#lost ??= error;
  };

  private constructor(client: Client, scope: Scope) {
    this.#client = client.on('error', this.#onError);
    this.#scope = scope;
  }

  static async open(database: string | object, scope: Scope, purpose: Purpose): Promise<Connection> {
    const connection = await Connection.#obtain(database, scope);
    // The first statement of a transaction starts when the transaction does.
    const [[isNested]] = (await connection.script('SELECT now() <> statement_timestamp()')).rows;
    if (isNested === 't' && purpose === 'write') throw inTransaction();
    const begin = purpose === 'read' ? 'BEGIN READ ONLY' : 'BEGIN ISOLATION LEVEL READ COMMITTED';
    connection.#undo = isNested === 't' ? 'ROLLBACK TO rowdiff_read; RELEASE rowdiff_read' : 'ROLLBACK';
    await connection.script(`${isNested === 't' ? 'SAVEPOINT rowdiff_read' : begin}; ${SETTINGS}`);
    return connection;
  }

  static async #obtain(database: string | object, scope: Scope): Promise<Connection> {
    if (typeof database === 'string') {
      const { default: pg } = await loadDriver(() => import('pg'), PACKAGES);
      const client = new pg.Client({ connectionString: escapeStrays(database), fallback_application_name: 'rowdiff' });
      const connection = new Connection(client, scope);
      scope.defer(() => client.end());
      await client.connect();
      return connection;
    }
    const pooled = 'totalCount' in database ? await (database as Pool).connect() : undefined;
    const client = (pooled ?? database) as Client & { binary: boolean };
    const connection = new Connection(client, scope);
    scope.defer(() => connection.#giveBack(pooled));
    // No query can opt out of this.
    const { binary } = client;
    client.binary = false;
    scope.defer(() => Object.assign(client, { binary }));
    return connection;
  }

  use<T>(work: (client: Client) => Promise<T>): Promise<T> {
    this.#pending++;
    const result = this.#last.then(() => {
      this.#scope.check();
      if (this.#lost) throw this.#lost;
      return work(this.#client);
    });
    this.#last = result.catch(() => {}).then(() => this.#pending--);
    return result;
  }

  /** Takes one statement only, whatever a user's SQL in it holds. Every value comes back as text. */
  query(text: string, values: unknown[] = []): Promise<QueryArrayResult> {
    const config = { text, values, rowMode: 'array' as const, types: AS_TEXT, queryMode: 'extended' };
    return this.use((client) => client.query(config));
  }

  script(text: string): Promise<QueryArrayResult> {
    return this.use((client) => client.query({ text, rowMode: 'array', types: AS_TEXT }));
  }

  async commit(): Promise<void> {
    await this.script('COMMIT');
    this.#undo = undefined;
  }

  /** A pool drops a client that is still at work. The caller's only client has to finish first. */
  async #giveBack(pooled: PoolClient | undefined): Promise<void> {
    let isClean = false;
    try {
      if (pooled && this.#pending > 0) return;
      await this.#last;
      if (this.#undo) await this.#client.query(this.#undo);
      this.#client.off('error', this.#onError);
      isClean = true;
    } finally {
      pooled?.release(!isClean);
    }
  }
}
