import type { Extent } from './extent.js';
import { closeSpillFile, emptySpillFile, openSpillFile, type SpillFile } from './file.js';

/** Decides whether bytes stay in memory or go to disk, and owns the one temporary file. */
export class Store {
  /** Opened when first needed. */
  file: SpillFile | undefined;
  readonly #dir: string | undefined;
  #room: number;
  #closed = false;

  /** `room` is how many bytes may stay in memory. */
  constructor(room: number, dir: string | undefined) {
    this.#room = room;
    this.#dir = dir;
  }

  /** Where about this many bytes are to go: the file, or undefined for memory. */
  placeFor(bytes: number): SpillFile | undefined {
    if (bytes > this.#room) return this.disk();
    this.#room -= bytes;
    return undefined;
  }

  /** Corrects a guess that was given to `placeFor`, once the extent has been made. */
  correct(guess: number, { buffer }: Extent): void {
    if (buffer) this.#room += guess - buffer.byteLength;
  }

  disk(): SpillFile {
    if (this.#closed) throw new Error('The store is closed.');
    this.file ??= openSpillFile(this.#dir);
    return this.file;
  }

  /** Like `close`, for a file that may be large: freeing its blocks takes long enough to belong off the event loop. */
  async discard(): Promise<void> {
    if (this.file) await emptySpillFile(this.file);
    this.close();
  }

  close(): void {
    const { file } = this;
    this.#closed = true;
    this.file = undefined;
    if (file) closeSpillFile(file);
  }
}
