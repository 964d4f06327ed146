import { type Readable, Transform, type Writable } from 'node:stream';
import { Hub, type Job } from './hub.js';

/**
 * A Readable whose `for await` knows the type of its rows. Node's types for `pipeline` and `finished` accept only
 * streams that iterate over bytes or `any`: the generic overload passes for that, and leaves `for await` as it is.
 */
export interface RowStream<Row> extends Readable {
  [Symbol.asyncIterator]<Rows = NodeJS.AsyncIterator<Row>>(): Rows;
  [Symbol.asyncIterator](): NodeJS.AsyncIterator<Row>;
}

/** A native Transform. Its own sides are the job's first input and first output; other ports are streams beside it. */
export class Operator<Row> extends Transform {
  readonly #streams: Map<string, Readable | Writable>;

  constructor(job: Job) {
    const hub = new Hub(job);
    const [inlet] = hub.inlets;
    const [outlet] = hub.outlets;
    const writable = !inlet.isGiven;
    const options = {
      writable,
      writableObjectMode: inlet.settings.objectMode,
      writableHighWaterMark: inlet.settings.highWaterMark,
      write: inlet.write,
      final: hub.finalHook(inlet, outlet),
      readableObjectMode: true,
      readableHighWaterMark: outlet.settings.highWaterMark,
      read: outlet.read,
      // Transform would end the output as soon as this called back. The hub ends it, after the last row.
      flush() {},
      destroy: hub.destroyHook(),
    };
    super(options);
    this.#streams = hub.connect(this, { inlet: writable ? inlet : undefined, outlet });
  }

  /** The overloads are those of RowStream. */
  override [Symbol.asyncIterator]<Rows = NodeJS.AsyncIterator<Row>>(): Rows;
  override [Symbol.asyncIterator](): NodeJS.AsyncIterator<Row>;
  override [Symbol.asyncIterator](): NodeJS.AsyncIterator<Row> {
    return super[Symbol.asyncIterator]();
  }

  /** Gives no buffered rows once it is destroyed: a web stream that was cancelled would throw on them. */
  override read(size?: number): ReturnType<Readable['read']> {
    return this.destroyed ? null : super.read(size);
  }

  protected port<Stream extends Readable | Writable | undefined>(name: string): Stream {
    return this.#streams.get(name) as Stream;
  }
}
