import { finished, Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { type TableOptions, tableSource } from '../db/table-source.js';
import { type Database, isDatabase } from '../db/url.js';
import { badOption, locate } from '../errors.js';
import type { ReadOptions } from '../formats/format.js';
import type { Source } from '../formats/input.js';
import { objectReader } from '../formats/objects.js';
import { byteSource } from '../formats/registry.js';
import { readFailure } from '../formats/streamed-bytes.js';
import { Scope } from '../scope.js';
import type { Fields } from '../values/fields.js';
import { detachableFile } from './detachable-file.js';
import type { RowStream } from './operator.js';
import { type Callback, type Handover, handovers, hasOneConsumer, OPENED, sinkLinks } from './port.js';

const HIGH_WATER_MARK = 256;

/** The rows of a source as objects. Nothing is opened before the first read. */
export class RowReader extends Readable {
  readonly #source: Source;
  readonly #scope = new Scope();
  readonly #detach: Handover['detach'];
  #offer: ((handover: Handover) => boolean) | undefined;
  #next: Promise<() => Promise<Fields[] | undefined>> | undefined;

  constructor(source: Source, detach?: Handover['detach']) {
    super({ objectMode: true, highWaterMark: HIGH_WATER_MARK });
    this.#detach = detach;
    this.#source = {
      ...source,
      open: async (context) => {
        const input = await source.open(context);
        this.emit(OPENED, input.layout);
        return input;
      },
    };
    handovers.set(this, (take) => {
      this.#offer = take;
    });
  }

  override _read(): void {
    const handover = { source: this.#source, done: () => this.push(null), detach: this.#detach };
    if (!this.#next && hasOneConsumer(this) && this.#offer?.(handover)) return;
    this.#pushBatch().catch((error) => this.destroy(locate(error, { file: this.#source.file }) as Error));
  }

  override _destroy(error: Error | null, callback: Callback): void {
    this.#scope.close().then(() => callback(error));
  }

  async #pushBatch(): Promise<void> {
    this.#next ??= this.#open();
    const next = await this.#next;
    let rows: Fields[] | undefined;
    do {
      await this.#scope.breathe();
      rows = await next();
    } while (rows?.length === 0);
    if (!rows) this.push(null);
    else for (const row of rows) this.push(row);
  }

  async #open(): Promise<() => Promise<Fields[] | undefined>> {
    const input = await this.#source.open({ scope: this.#scope, keyNames: [] });
    // A writer that is next in line learns the columns, so that it keeps their order, and the header of no rows.
    if (input.columns) sinkLinks.get(this)?.sink.encoder.declare(input.columns, false);
    return objectReader(input);
  }
}

/**
 * The rows of a file, a stream of bytes, or a database's `table` or `query`.
 * Given to an operator, those of text stay bytes until their values are needed.
 */
export function readRows<Row extends object = Fields>(
  from: string | URL | AsyncIterable<Uint8Array | string> | Database,
  options: ReadOptions & TableOptions & { /** What errors call a stream. */ name?: string } = {},
): RowStream<Row> {
  if (isDatabase(from)) return new RowReader(tableSource(from, options));
  if (typeof from === 'string' || from instanceof URL) {
    const path = from instanceof URL ? fileURLToPath(from) : from;
    const { source, detach } = detachableFile(path, byteSource(path, options, path));
    return new RowReader(source, detach);
  }
  if (!isByteStream(from)) throw badOption('readRows needs a path, a stream of bytes, or a database.');
  const { path } = from as { path?: unknown };
  const file = options.name ?? (typeof path === 'string' ? path : undefined);
  const close = () => from instanceof Readable && from.destroy();
  const reader = new RowReader(byteSource(from, options, file), (scope) => {
    reader.off('close', close);
    scope.defer(close);
  });
  if (from instanceof Readable) {
    // The stream may fail before it is read, and must not outlive its reader.
    finished(
      from,
      { writable: false },
      (error) => error && !reader.readableFlowing && reader.destroy(locate(readFailure(error), { file }) as Error),
    );
    reader.once('close', close);
  }
  return reader;
}

function isByteStream(from: unknown): from is AsyncIterable<Uint8Array | string> {
  return typeof Object(from)[Symbol.asyncIterator] === 'function';
}
