import type { Readable } from 'node:stream';
import type { Output } from '../engine/output/output.js';
import { locate } from '../errors.js';
import type { Encoder } from '../formats/encoder.js';
import type { Sink } from '../formats/sink.js';
import { hasOneConsumer, sinkLinks } from './links.js';
import { Port } from './port.js';

/** An output port. It is full when its stream is, unless it overflows to disk. */
export class Outlet extends Port implements Output {
  encoder: Encoder | undefined;
  #hasSiblings = false;
  #stream!: Readable;
  #sink: Sink | undefined;
  /** An operator shapes its rows for the encoder that it finds at the start, so none may come later. */
  #mayLink = true;
  #streamIsFull = false;
  #overflows = false;
  #ending = false;

  get isFull(): boolean {
    return this.#sink ? this.#sink.isFull : this.#streamIsFull && !this.#overflows;
  }

  /** Whether anyone has begun to read it. */
  get isRead(): boolean {
    return this.#stream.readableFlowing !== null || this.#stream.readableDidRead;
  }

  attach(stream: Readable, hasSiblings: boolean): void {
    this.#hasSiblings = hasSiblings;
    this.#stream = stream;
  }

  push(row: object): void {
    if (this.encoder) {
      this.encoder.write(row as never);
    } else if (this.#overflows || !this.backlog.isEmpty) {
      this.#overflow(row);
    } else {
      this.#send(row);
    }
  }

  settle(): Promise<void> | undefined {
    const sink = this.#sink;
    this.review();
    if (sink?.isFull) return sink.flush();
    sink?.flushSoon();
    return this.isFull ? this.until(() => !this.#streamIsFull && this.backlog.isEmpty) : undefined;
  }

  /** Decides from who reads it whether rows go straight to a `writeRows`, and whether they overflow. */
  review(): void {
    const stream = this.#stream;
    const link = this.#mayLink ? sinkLinks.get(stream) : undefined;
    this.#sink = link && hasOneConsumer(stream) && link.writer.writableLength === 0 ? link.sink : undefined;
    this.encoder = this.#sink?.encoder;
    this.#mayLink = this.#sink !== undefined;
    this.#overflows = this.settings.overflow || (this.#hasSiblings && !this.isRead);
  }

  readonly read = (): void => {
    this.owner.start();
    this.#streamIsFull = false;
    try {
      if (!this.backlog.isEmpty) for (const row of this.backlog.shift()) this.#send(row);
    } catch (error) {
      this.owner.fail(error);
    }
    if (this.#ending) this.end();
    this.changed.ring();
  };

  /** Ends the stream once the backlog has been read. */
  end(): void {
    this.#ending = !this.backlog.isEmpty;
    if (this.#ending || this.failure) return;
    this.backlog.close();
    this.#stream.push(null);
  }

  #send(row: object): void {
    // A consumer may ask for more from inside `push`, so the flag is only ever raised here.
    if (!this.#stream.push(row)) this.#streamIsFull = true;
  }

  #overflow(row: object): void {
    if (this.failure) return;
    try {
      if (this.#streamIsFull || !this.backlog.isEmpty) {
        this.backlog.push(row);
        return;
      }
      this.backlog.check(row);
    } catch (error) {
      throw locate(error, { side: this.name });
    }
    this.#send(row);
  }
}
