import type { Readable, Writable } from 'node:stream';
import type { Source } from '../formats/input.js';
import type { Sink } from '../formats/sink.js';
import type { Scope } from '../scope.js';
import type { BacklogOptions } from './backlog.js';

export type Callback = (error?: Error | null) => void;

export interface PortSettings extends BacklogOptions {
  name: string;
  highWaterMark: number;
  /** Whether it always overflows to disk in place of pushing back. */
  overflow: boolean;
}

/** What a port tells its hub. */
export interface PortOwner {
  start(): void;
  fail(error: unknown): void;
}

export interface Handover {
  source: Source;
  /** Ends the reader. */
  done(): void;
  /** Lets the source outlive its reader, as part of `scope`. Absent where it could then change unnoticed. */
  detach?(scope: Scope): void;
}

/** A `readRows` stream hands its source to an operator that is its only consumer, so the rows can stay bytes. */
export const handovers = new WeakMap<Readable, (take: (handover: Handover) => boolean) => void>();

/** An operator's output gives its rows straight to a `writeRows` that is its only consumer. */
export const sinkLinks = new WeakMap<Readable, { writer: Writable; sink: Sink }>();

/** The event by which a `readRows` stream tells its layout, before any row. */
export const OPENED = Symbol('opened');

export function hasOneConsumer(stream: Readable): boolean {
  return stream.listenerCount('data') === 1 && stream.listenerCount('readable') === 0;
}
