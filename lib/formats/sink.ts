import { causeOf, RowdiffError } from '../errors.js';
import type { Destination } from './destination.js';
import type { Encoder } from './encoder.js';

const FLUSH_BYTES = 512 * 1024;
const LEAST_FLUSH_BYTES = 16 * 1024;
/** Open outputs share this, so that a thousand of them take little more memory than a few. */
const ALL_FLUSH_BYTES = 16 * 2 ** 20;
const IDLE_MS = 50;

let openSinks = 0;
let flushBytes = FLUSH_BYTES;

function countSinks(change: number): void {
  openSinks += change;
  flushBytes = Math.min(Math.max(Math.floor(ALL_FLUSH_BYTES / openSinks), LEAST_FLUSH_BYTES), FLUSH_BYTES);
}

/** Moves an encoder's bytes to their destination, which writes one piece while the next is being filled. */
export class Sink {
  readonly encoder: Encoder;
  readonly #file: string | undefined;
  readonly #open: () => Destination;
  readonly #onError: (error: Error) => void;
  #destination: Destination | undefined;
  #writing: Promise<void> | undefined;
  #idle: NodeJS.Timeout | undefined;
  #error: Error | undefined;

  /** `onError` hears of a write that fails while nobody waits for it. */
  constructor(encoder: Encoder, open: () => Destination, file: string | undefined, onError: (error: Error) => void) {
    this.encoder = encoder;
    this.#open = open;
    this.#file = file;
    this.#onError = onError;
  }

  open(): void {
    try {
      this.#destination = this.#open();
      countSinks(1);
    } catch (cause) {
      throw writeFailure(this.#file, cause);
    }
  }

  get isFull(): boolean {
    return this.encoder.page.length >= flushBytes;
  }

  /** Resolves once the waiting bytes are on their way. */
  async flush(): Promise<void> {
    await this.#settle();
    while (this.#writing) await this.#settle();
    this.#send(this.encoder.drain());
  }

  /** Sees to it that rows that trickle in do not wait for a full piece. */
  flushSoon(): void {
    if (this.#destination?.isLive === false) return;
    this.#idle ??= setTimeout(() => {
      this.#idle = undefined;
      this.flush().catch(this.#onError);
    }, IDLE_MS).unref();
  }

  async finish(): Promise<void> {
    clearTimeout(this.#idle);
    await this.flush();
    await this.#settle();
    for await (const bytes of this.encoder.finish()) {
      this.#send(bytes);
      await this.#settle();
    }
    await this.#destination?.commit().catch((cause) => {
      throw writeFailure(this.#file, cause);
    });
  }

  /** Call it once. Unless it has finished, the output is discarded. */
  close(error?: Error): void {
    if (this.#destination) countSinks(-1);
    clearTimeout(this.#idle);
    this.#error ??=
      error ?? new RowdiffError('CLOSED_EARLY', 'the output was closed before its last row.', { file: this.#file });
    this.#destination?.discard(error);
    this.encoder.close();
  }

  async #settle(): Promise<void> {
    await this.#writing;
    if (this.#error) throw this.#error;
  }

  #send(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.#writing = (this.#destination as Destination).write(bytes).then(
      () => {
        this.#writing = undefined;
      },
      (cause) => {
        this.#error ??= writeFailure(this.#file, cause);
        this.#onError(this.#error);
      },
    );
  }
}

export function writeFailure(file: string | undefined, cause: unknown): RowdiffError {
  const problem = `the output cannot be written: ${causeOf(cause)}. Check its path, and the space that is free there.`;
  return new RowdiffError('WRITE_FAILED', problem, { file }, { cause });
}
