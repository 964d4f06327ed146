import type { Encoder } from '../../formats/encoder.js';

/** What holds the engine back. */
export interface Pace {
  readonly isFull: boolean;
  /** Called between slices of work. If it returns a promise, no row may come until that resolves. */
  settle(): Promise<void> | undefined;
}

/** One output of an operator, as the engine sees it. */
export interface Output extends Pace {
  /** Set while a `writeRows` is the only consumer. Rows may then go straight to its encoder, and never be objects. */
  readonly encoder: Encoder | undefined;
  push(row: object): void;
}
