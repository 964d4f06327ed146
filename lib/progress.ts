export type Phase = 'reading' | 'matching' | 'sorting' | 'merging' | 'writing';

/** How far the current phase of a piece of work has got. */
export interface Progress {
  phase: Phase;
  /** Handled in this phase. It stays 0 for sorted inputs that come as objects. */
  bytes: number;
  /** Unknown while a stream is being read. */
  totalBytes?: number;
  bytesPerSecond: number;
  /** In this phase. */
  secondsLeft?: number;
}

/** The work tells it what it does, and whoever shows progress reads it. */
export class Meter {
  #phase: Phase = 'reading';
  #bytes = 0;
  #totalBytes: number | undefined;
  #began = Date.now();

  begin(phase: Phase, totalBytes?: number): void {
    this.#phase = phase;
    this.#bytes = 0;
    this.#totalBytes = totalBytes;
    this.#began = Date.now();
  }

  add(bytes: number): void {
    this.#bytes += bytes;
  }

  read(): Progress {
    const totalBytes = this.#totalBytes;
    const bytes = Math.min(this.#bytes, totalBytes ?? this.#bytes);
    const bytesPerSecond = (bytes * 1000) / Math.max(Date.now() - this.#began, 1);
    const secondsLeft = totalBytes !== undefined && bytes > 0 ? (totalBytes - bytes) / bytesPerSecond : undefined;
    return { phase: this.#phase, bytes, totalBytes, bytesPerSecond, secondsLeft };
  }
}
