import { finished, type Readable, type Writable } from 'node:stream';
import { locate, type Place } from '../errors.js';
import type { ReadOptions } from '../formats/format.js';
import type { Input, Source } from '../formats/input.js';
import { byteSource } from '../formats/registry.js';
import type { Scope } from '../scope.js';
import type { Fields } from '../values/fields.js';
import { toBytes, toRow } from './chunks.js';
import { closedEarly, lateRows, usedUp } from './faults.js';
import { type Handover, takers } from './links.js';
import { type Callback, Port, type PortOwner, type PortSettings } from './port.js';

/** Rows that wait in a Writable's own buffer cost several times those in the queue, so the queue takes most. */
const QUEUED_MARKS = 8;

/** An input port: it queues what is written, and holds back the writer while the queue is full. */
export class Inlet extends Port {
  /** Whether its rows were given as an option. */
  readonly isGiven: boolean;
  /** Streams that are piped in now, each with what stops watching it. */
  readonly piped = new Map<Readable, () => void>();
  isConnected: boolean;
  hasEnded = false;
  /** Set for a port that takes bytes. */
  readonly #read: ReadOptions | undefined;
  readonly #capacity: number;
  #queue: object[] = [];
  #queued = 0;
  #written = 0;
  #held: Callback | undefined;
  #overflows: boolean;
  #adopted: Handover | undefined;
  #isDetached = false;

  constructor(owner: PortOwner, settings: PortSettings, read: ReadOptions | undefined, isGiven: boolean) {
    super(owner, settings);
    this.isConnected = this.isGiven = isGiven;
    this.#read = read;
    this.#capacity = settings.highWaterMark * (read ? 1 : QUEUED_MARKS);
    this.#overflows = settings.overflow;
  }

  get holdsWriter(): boolean {
    return this.#held !== undefined;
  }

  /** Whether the rest of its rows come without the caller's help. */
  get isFed(): boolean {
    return this.hasEnded || this.isGiven || this.piped.size > 0;
  }

  get isEmpty(): boolean {
    return this.#queue.length === 0 && this.backlog.isEmpty;
  }

  /** `pipe` passes on neither an error nor an early close, so each source is watched. */
  attach(stream: Writable): void {
    stream.on('pipe', (from: Readable) => {
      this.isConnected = true;
      this.piped.set(from, this.watch(from));
      takers.set(from, (handover) => this.piped.has(from) && this.#adopt(handover));
    });
    stream.on('unpipe', (from: Readable) => {
      this.piped.get(from)?.();
      this.piped.delete(from);
    });
  }

  /** Returns what stops the watch. */
  watch(from: Readable): () => void {
    if (from.readableEnded) process.nextTick(() => this.owner.fail(usedUp({ side: this.name })));
    return finished(from, { writable: false }, (error) => {
      if (error) this.owner.fail(error.code === 'ERR_STREAM_PREMATURE_CLOSE' ? closedEarly(this.name) : error);
    });
  }

  /** Takes a row or some bytes. After false, no more may come until there is `room`. */
  add(chunk: unknown): boolean {
    if (this.#written++ === 0) this.#connect();
    if (this.failure) return false;
    try {
      if (this.#adopted) throw lateRows();
      const item = this.#read ? toBytes(chunk) : toRow(chunk, 'To write text or bytes, set "format".');
      this.changed.ring();
      if (this.#overflows) {
        if (this.#queued >= this.#capacity || !this.backlog.isEmpty) return !this.backlog.push(item);
        this.backlog.check(item);
      } else if (!this.backlog.isEmpty) {
        this.backlog.push(item);
        return false;
      }
      this.#queue.push(item);
      this.#queued += this.#read ? (item as Buffer).length : 1;
      return this.#queued < this.#capacity || this.#overflows;
    } catch (error) {
      throw locate(error, { side: this.name, line: this.#read ? undefined : this.#written, unit: 'row' });
    }
  }

  room(): Promise<void> {
    return new Promise((resolve, reject) => this.#hold((error) => (error ? reject(error) : resolve())));
  }

  readonly write = (chunk: unknown, _encoding: unknown, callback: Callback): void => {
    let hasRoom: boolean;
    try {
      hasRoom = this.add(chunk);
    } catch (error) {
      callback(error as Error);
      return;
    }
    if (hasRoom) callback();
    else this.#hold(callback);
  };

  readonly final = (callback: Callback): void => {
    this.hasEnded = true;
    this.#connect();
    callback();
  };

  /** Turns overflow on for a while, or back to what was asked for. */
  setOverflow(on: boolean): void {
    this.#overflows = on || this.settings.overflow;
    if (on) this.#release();
  }

  /** Resolves once it is clear where the rows come from. */
  async source(): Promise<Source> {
    await this.until(() => this.#written > 0 || this.hasEnded || this.#adopted !== undefined);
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
    try {
      this.#adopted?.verify?.();
    } catch (error) {
      throw locate(error, this.#place);
    }
    this.#adopted?.endReader();
    await this.until(() => this.hasEnded);
    this.backlog.close();
  }

  /** Lets a piped reader whose source was adopted end before the work does. Returns true if there was one. */
  dismissReader(scope: Scope): boolean {
    if (!this.#adopted || this.#isDetached || this.isGiven) return false;
    const { detach, endReader } = this.#adopted;
    this.#isDetached = true;
    detach(scope).then(endReader, (error) => this.owner.fail(locate(error, this.#place)));
    return true;
  }

  override fail(error: unknown): void {
    super.fail(error);
    this.#queue = [];
    this.#release();
  }

  get #place(): Place {
    return { side: this.name, file: this.#adopted?.source.file };
  }

  #connect(): void {
    this.isConnected = true;
    // An input given as an option starts nothing: the caller may not be listening yet.
    if (!this.isGiven) this.owner.start();
    this.changed.ring();
  }

  #adopt(handover: Handover): boolean {
    if (this.#written > 0 || this.#adopted || this.piped.size !== 1) return false;
    this.#adopted = handover;
    this.#connect();
    return true;
  }

  /** Everything in the queue, or undefined at the end. */
  async #take(): Promise<object[] | undefined> {
    await this.until(() => !this.isEmpty || this.hasEnded);
    if (this.isEmpty) return undefined;
    const items = this.#queue.length > 0 ? this.#queue : this.backlog.shift();
    this.#queue = [];
    this.#queued = 0;
    if (this.backlog.isEmpty) this.#release();
    return items;
  }

  async *#chunks(): AsyncGenerator<Uint8Array> {
    for (let chunks = await this.#take(); chunks; chunks = await this.#take()) yield* chunks as Buffer[];
  }

  #hold(callback: Callback): void {
    this.#held = callback;
    // A source that overflows waits for one turn, or it could keep the event loop to itself.
    if (this.#overflows || this.failure) setImmediate(() => this.#release());
  }

  #release(): void {
    const held = this.#held;
    this.#held = undefined;
    held?.(this.failure?.error as Error | undefined);
  }
}
