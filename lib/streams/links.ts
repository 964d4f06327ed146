// How readRows and writeRows meet the operator next to them, so that rows can stay bytes inside an ordinary pipeline.
import type { Readable, Writable } from 'node:stream';
import type { Source } from '../formats/input.js';
import type { Sink } from '../formats/sink.js';
import type { Scope } from '../scope.js';

export interface Detachable {
  source: Source;
  /** Lets the source outlive its reader, as part of `scope`. Once this resolves, it cannot change unnoticed. */
  detach(scope: Scope): Promise<void>;
  /** Throws if it has changed since then, in a way that the work may have seen. */
  verify?(): void;
}

export interface Handover extends Detachable {
  endReader(): void;
}

/** A `readRows` stream hands its source to an operator that is its only consumer, if that takes it. */
export const takers = new WeakMap<Readable, (handover: Handover) => boolean>();

/** An operator's output gives its rows straight to a `writeRows` that is its only consumer. */
export const sinkLinks = new WeakMap<Readable, { writer: Writable; sink: Sink }>();

/** The event by which a `readRows` stream tells what it has opened, before any row. */
export const OPENED = Symbol('opened');

export function hasOneConsumer(stream: Readable): boolean {
  return stream.listenerCount('data') === 1 && stream.listenerCount('readable') === 0;
}
