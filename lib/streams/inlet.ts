import { finished, type Readable, type Writable } from 'node:stream';
import { locate, RowdiffError } from '../errors.js';
import type { ReadOptions } from '../formats/format.js';
import type { Input, Source } from '../formats/input.js';
import { byteSource } from '../formats/registry.js';
import { Bell, type Scope } from '../scope.js';
import { type Fields, isObject } from '../values/fields.js';
import { Backlog } from './backlog.js';
import { type Callback, type Handover, handovers, type PortOwner, type PortSettings } from './port.js';

/** Rows that wait in a Writable's own buffer cost several times those in the queue, so the queue takes most. */
const QUEUED_MARKS = 8;

/** An input port: it queues what is written, and holds back the writer while the queue is full. */
export class Inlet {
  readonly name: string;
  /** Streams that are piped in now, each with what stops watching it. */
  readonly piped = new Map<Readable, () => void>();
  isConnected = false;
  hasEnded = false;
  readonly #owner: PortOwner;
  readonly #settings: PortSettings;
  /** Set for a port that takes bytes. */
  readonly #read: ReadOptions | undefined;
  readonly #capacity: number;
  readonly #backlog: Backlog;
  readonly #changed = new Bell();
  #queue: object[] = [];
  #queued = 0;
  #written = 0;
  #held: Callback | undefined;
  #overflows: boolean;
  #adopted: Handover | undefined;
  #failure: { error: unknown } | undefined;

  constructor(owner: PortOwner, settings: PortSettings, read: ReadOptions | undefined) {
    this.name = settings.name;
    this.#owner = owner;
    this.#settings = settings;
    this.#read = read;
    this.#capacity = settings.highWaterMark * (read ? 1 : QUEUED_MARKS);
    this.#backlog = new Backlog(!read, settings);
    this.#overflows = settings.overflow;
  }

  get objectMode(): boolean {
    return !this.#read;
  }

  get highWaterMark(): number {
    return this.#settings.highWaterMark;
  }

  get holdsWriter(): boolean {
    return this.#held !== undefined;
  }

  /** `pipe` passes on neither an error nor an early close, so each source is watched. */
  attach(stream: Writable): void {
    stream.on('pipe', (from: Readable) => {
      this.isConnected = true;
      this.piped.set(from, this.watch(from));
      handovers.get(from)?.((handover) => this.#adopt(handover));
    });
    stream.on('unpipe', (from: Readable) => {
      this.piped.get(from)?.();
      this.piped.delete(from);
    });
  }

  /** Returns what stops the watch. */
  watch(from: Readable): () => void {
    if (from.readableEnded) process.nextTick(() => this.#owner.fail(usedUp(this.name)));
    return finished(from, { writable: false }, (error) => {
      if (error) this.#owner.fail(error.code === 'ERR_STREAM_PREMATURE_CLOSE' ? closedEarly(this.name) : error);
    });
  }

  readonly write = (chunk: object, _encoding: unknown, callback: Callback): void => {
    if (this.#written++ === 0) this.#connect();
    try {
      if (this.#adopted) throw this.#lateRows();
      if (this.#read) chunk = toBytes(chunk);
      else if (!isObject(chunk) || Array.isArray(chunk) || chunk instanceof Uint8Array) throw notARow(chunk);
      if (this.#overflows || !this.#backlog.isEmpty) {
        if (this.#overflow(chunk, callback)) return;
      }
    } catch (error) {
      callback(
        locate(error, { side: this.name, line: this.objectMode ? this.#written : undefined, unit: 'row' }) as Error,
      );
      return;
    }
    this.#queue.push(chunk);
    this.#queued += this.objectMode ? 1 : (chunk as Buffer).length;
    this.#changed.ring();
    if (this.#queued < this.#capacity || this.#overflows) callback();
    else this.#held = callback;
  };

  readonly final = (callback: Callback): void => {
    this.hasEnded = true;
    this.#connect();
    this.#changed.ring();
    callback();
  };

  /** Turns overflow on for a while, or back to what was asked for. */
  setOverflow(on: boolean): void {
    this.#overflows = on || this.#settings.overflow;
    if (on) this.#release();
  }

  /** Resolves once it is clear where the rows come from. */
  async source(): Promise<Source> {
    await this.#until(() => this.#written > 0 || this.hasEnded || this.#adopted !== undefined);
    if (this.#adopted) return this.#adopted.source;
    if (this.#read) return byteSource(this.#chunks(), this.#read);
    const read = async () => {
      const rows = (await this.#take()) as Fields[] | undefined;
      return rows && { rows };
    };
    const input: Input = { layout: { kind: 'objects' }, typed: true, stored: false, unit: 'row', read };
    return { open: async () => input };
  }

  /** Lets a reader whose source was adopted end, and waits for the port's own end. */
  async finish(): Promise<void> {
    this.#adopted?.done();
    await this.#until(() => this.hasEnded);
    this.#backlog.close();
  }

  /** Lets a reader whose source was adopted end before the work does. Returns true if there was one. */
  dismissReader(scope: Scope): boolean {
    const adopted = this.#adopted;
    if (!adopted?.detach) return false;
    this.#adopted = { ...adopted, detach: undefined };
    try {
      adopted.detach(scope);
      adopted.done();
    } catch (error) {
      this.#owner.fail(locate(error, { side: this.name, file: adopted.source.file }));
    }
    return true;
  }

  fail(error: unknown): void {
    this.#failure = { error };
    this.#queue = [];
    this.#backlog.close();
    this.#changed.ring();
    this.#release(error as Error);
  }

  #connect(): void {
    this.isConnected = true;
    this.#owner.start();
  }

  #adopt(handover: Handover): boolean {
    if (this.#written > 0 || this.#adopted || this.piped.size !== 1) return false;
    this.#adopted = handover;
    this.#connect();
    this.#changed.ring();
    return true;
  }

  /** Returns false if there is room in the queue. */
  #overflow(chunk: object, callback: Callback): boolean {
    if (this.#backlog.isEmpty && this.#queued < this.#capacity) {
      this.#backlog.check(chunk);
      return false;
    }
    const wrote = this.#backlog.push(chunk);
    this.#changed.ring();
    // A source that is never held back could keep the event loop to itself.
    if (this.#overflows && !wrote) callback();
    else this.#held = callback;
    if (this.#overflows && wrote) setImmediate(() => this.#release());
    return true;
  }

  /** Everything in the queue, or undefined at the end. */
  async #take(): Promise<object[] | undefined> {
    await this.#until(() => this.#queue.length > 0 || !this.#backlog.isEmpty || this.hasEnded);
    const items = this.#queue.length > 0 || this.#backlog.isEmpty ? this.#queue : this.#backlog.shift();
    this.#queue = [];
    this.#queued = 0;
    if (this.#backlog.isEmpty) this.#release();
    return items.length > 0 ? items : undefined;
  }

  async *#chunks(): AsyncGenerator<Uint8Array> {
    for (let chunks = await this.#take(); chunks; chunks = await this.#take()) yield* chunks as Buffer[];
  }

  async #until(condition: () => boolean): Promise<void> {
    while (!this.#failure && !condition()) await this.#changed.wait();
    if (this.#failure) throw this.#failure.error;
  }

  #release(error?: Error): void {
    const held = this.#held;
    this.#held = undefined;
    held?.(error);
  }

  #lateRows(): RowdiffError {
    const problem =
      'more rows came after those of readRows, which was read as a whole file. To join several, pipe them through a PassThrough.';
    return new RowdiffError('BAD_ROW', problem, { side: this.name });
  }
}

export function closedEarly(side: string): RowdiffError {
  return new RowdiffError('CLOSED_EARLY', 'the stream was closed before its end, so the result would be incomplete.', {
    side,
  });
}

function usedUp(side: string): RowdiffError {
  const problem = 'the stream had been read to its end before it came here. Make a new one for each use.';
  return new RowdiffError('CLOSED_EARLY', problem, { side });
}

function toBytes(chunk: unknown): Uint8Array {
  if (typeof chunk === 'string') return Buffer.from(chunk);
  if (chunk instanceof Uint8Array) return chunk;
  const cure = 'For rows, leave out "format", or set it for the other inputs only, by their names.';
  throw new RowdiffError('BAD_ROW', `expected text or bytes, as "format" is set. ${cure}`);
}

function notARow(chunk: unknown): RowdiffError {
  const isText = typeof chunk === 'string' || chunk instanceof Uint8Array;
  const cure = isText
    ? 'To write text or bytes, set "format".'
    : 'Give each row as an object with a member for each column.';
  return new RowdiffError(
    'BAD_ROW',
    `expected an object, but got ${Array.isArray(chunk) ? 'an array' : isText ? 'text' : typeof chunk}. ${cure}`,
  );
}
