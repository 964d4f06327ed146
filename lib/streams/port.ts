import { Bell } from '../bell.js';
import { Backlog, type BacklogOptions } from './backlog.js';

export type Callback = (error?: Error | null) => void;

// From the sweep in benchmarks/: larger ones gain nothing.
export const ROWS_HIGH_WATER_MARK = 256;
export const BYTES_HIGH_WATER_MARK = 2 ** 20;

export interface PortSettings extends BacklogOptions {
  name: string;
  objectMode: boolean;
  highWaterMark: number;
  /** Whether it always overflows to disk in place of pushing back. */
  overflow: boolean;
}

/** What a port tells its hub. */
export interface PortOwner {
  start(): void;
  fail(error: unknown): void;
}

/** What inputs and outputs share: a backlog on disk, and waits that end at a failure. */
export class Port {
  readonly name: string;
  protected readonly backlog: Backlog;
  protected readonly changed = new Bell();
  protected failure: { error: unknown } | undefined;

  constructor(
    protected readonly owner: PortOwner,
    readonly settings: PortSettings,
  ) {
    this.name = settings.name;
    this.backlog = new Backlog(settings.objectMode, settings);
  }

  fail(error: unknown): void {
    this.failure = { error };
    this.backlog.close();
    this.changed.ring();
  }

  protected async until(condition: () => boolean): Promise<void> {
    while (!this.failure && !condition()) await this.changed.wait();
    if (this.failure) throw this.failure.error;
  }
}
