import { setImmediate } from 'node:timers/promises';
import { Meter } from './progress.js';

const SLICE_MS = 10;

/** The lifetime of one piece of work. It owns the files, threads and connections that the work opens. */
export class Scope {
  readonly meter: Meter;
  readonly #cleanups: (() => unknown)[] = [];
  #closing?: Promise<void>;
  #reason: unknown;
  #sliceStart = Date.now();

  /** A part of some larger work shares its meter. */
  constructor(meter = new Meter()) {
    this.meter = meter;
  }

  /** Runs `cleanup` when the scope closes, last in first out. If it has closed, runs it now and stops the caller. */
  defer(cleanup: () => unknown): void {
    if (this.#closing) void attempt(cleanup);
    this.check();
    this.#cleanups.push(cleanup);
  }

  /** Throws once the scope has closed. Call it after a wait, before touching anything that the scope owns. */
  check(): void {
    if (this.#closing) throw this.#reason;
  }

  /** Lets timers and I/O run, if the work has held the event loop for a while. */
  async breathe(): Promise<void> {
    if (Math.abs(Date.now() - this.#sliceStart) >= SLICE_MS) await this.pause();
    this.check();
  }

  /** Lets timers and I/O run. */
  async pause(): Promise<void> {
    await setImmediate();
    this.#sliceStart = Date.now();
    this.check();
  }

  /** Never rejects: by now the result or the first error stands, and a failed close changes neither. */
  close(reason: unknown = new Error('The work has ended.')): Promise<void> {
    if (!this.#closing) {
      this.#reason = reason;
      this.#closing = Promise.resolve().then(async () => {
        for (const cleanup of this.#cleanups.splice(0).reverse()) await attempt(cleanup);
      });
    }
    return this.#closing;
  }
}

async function attempt(cleanup: () => unknown): Promise<void> {
  try {
    await cleanup();
  } catch {}
}
