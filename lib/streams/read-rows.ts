import { finished, Readable } from 'node:stream';
import type { ReadableStream } from 'node:stream/web';
import { fileURLToPath } from 'node:url';
import { type TableOptions, tableSource } from '../db/table-source.js';
import { type Database, isDatabase } from '../db/url.js';
import { badOption, locate } from '../errors.js';
import type { ReadOptions } from '../formats/format.js';
import type { Original } from '../formats/in-place.js';
import type { ObjectInput, Source } from '../formats/input.js';
import { batchReader } from '../formats/objects.js';
import { byteSource } from '../formats/registry.js';
import { readFailure } from '../formats/streamed-bytes.js';
import { Scope } from '../scope.js';
import type { Fields } from '../values/fields.js';
import { detachableFile } from './detachable-file.js';
import { usedUp } from './faults.js';
import { type Detachable, type Handover, hasOneConsumer, OPENED, sinkLinks, takers } from './links.js';
import type { RowStream } from './operator.js';
import { type Callback, ROWS_HIGH_WATER_MARK } from './port.js';

/** The rows of a source as objects. Nothing is opened before the first read. */
class RowReader extends Readable {
  readonly #handover: Handover;
  readonly #scope = new Scope();
  #next: Promise<ObjectInput['read']> | undefined;

  constructor({ source, ...detaching }: Detachable, origin: Omit<Original, 'input'> = { options: {} }) {
    super({ objectMode: true, highWaterMark: ROWS_HIGH_WATER_MARK });
    const open: Source['open'] = async (context) => {
      const input = await source.open(context);
      this.emit(OPENED, { ...origin, input } satisfies Original);
      return input;
    };
    this.#handover = { ...detaching, source: { ...source, open }, endReader: () => this.push(null) };
  }

  override _read(): void {
    if (!this.#next && hasOneConsumer(this) && takers.get(this)?.(this.#handover)) return;
    this.#pushBatch().catch((error) => this.destroy(locate(error, { file: this.#handover.source.file }) as Error));
  }

  override _destroy(error: Error | null, callback: Callback): void {
    this.#scope.close().then(() => callback(error));
  }

  async #pushBatch(): Promise<void> {
    this.#next ??= this.#open();
    const next = await this.#next;
    await this.#scope.breathe();
    const batch = await next();
    if (!batch) this.push(null);
    else for (const row of batch.rows) this.push(row);
  }

  async #open(): Promise<ObjectInput['read']> {
    const input = await this.#handover.source.open({ scope: this.#scope, keyNames: [] });
    // A writer that is next in line learns the columns, so that it keeps their order, and the header of no rows.
    if (input.columns) sinkLinks.get(this)?.sink.encoder.declare(input.columns, false);
    return batchReader(input);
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
  if (isDatabase(from)) {
    const { detach, ...source } = tableSource(from, options);
    return new RowReader({ source, detach });
  }
  if (typeof from === 'string' || from instanceof URL) {
    const path = from instanceof URL ? fileURLToPath(from) : from;
    return new RowReader(detachableFile(path, byteSource(path, options, path)), { path, options });
  }
  if (Symbol.asyncIterator in Object(from)) return streamReader(from as AsyncIterable<string>, options);
  throw badOption('readRows needs a path, a stream of bytes, or a database.');
}

/** A stream may fail before it is read, and lives no longer than its reader, or the work that took it over. */
function streamReader(bytes: AsyncIterable<Uint8Array | string>, options: ReadOptions & { name?: string }): RowReader {
  const from = toReadable(bytes);
  const { path } = bytes as { path?: unknown };
  const file = options.name ?? (typeof path === 'string' ? path : undefined);
  const source = byteSource(from, options, file);
  if (from.readableEnded) throw usedUp({ file });
  const close = () => from.destroy();
  async function detach(scope: Scope): Promise<void> {
    reader.off('close', close);
    scope.defer(close);
  }
  const reader = new RowReader({ source, detach }).once('close', close);
  finished(from, { writable: false }, (error) => {
    if (error && !reader.readableFlowing) reader.destroy(locate(readFailure(error), { file }) as Error);
  });
  return reader;
}

function toReadable(bytes: AsyncIterable<Uint8Array | string>): Readable {
  if (bytes instanceof Readable) return bytes;
  return 'getReader' in bytes ? Readable.fromWeb(bytes as ReadableStream) : Readable.from(copies(bytes));
}

/** A generator may fill one buffer again and again. */
async function* copies(chunks: AsyncIterable<Uint8Array | string>): AsyncGenerator<Uint8Array | string> {
  for await (const chunk of chunks) yield chunk instanceof Uint8Array ? Buffer.from(chunk) : chunk;
}
