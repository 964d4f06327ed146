import type { Readable, Writable } from 'node:stream';
import { badOption } from '../errors.js';
import { isObject } from '../values/fields.js';
import type { Inlet } from './inlet.js';

type Steps = Iterator<unknown> | AsyncIterator<unknown>;

/** The rows of an input that were given as an option. */
export interface Given {
  /** Called when the work begins. */
  feed?(): Promise<void>;
  destroy(error: Error): void;
}

export function checkGiven(name: string, rows: unknown): void {
  if (isStream(rows) || (isObject(rows) && (Symbol.iterator in rows || Symbol.asyncIterator in rows))) return;
  throw badOption(`"${name}" must be an array, an iterable or a stream. For a file, give readRows(path).`);
}

/** `port` is the stream of `inlet`. An iterable only ends it: its rows go to the inlet with no stream between. */
export function connectGiven(rows: object, inlet: Inlet, port: Writable): Given {
  if (isStream(rows)) {
    // The watch that comes with the pipe ends with it, and this stream is ours to its end.
    inlet.watch(rows);
    // It may have other consumers, which would take rows that are piped only later.
    rows.pipe(port);
    return { destroy: (error) => rows.destroy(error) };
  }
  const isAsync = Symbol.asyncIterator in rows;
  const steps = stepsOf(rows);
  return {
    async feed() {
      for (;;) {
        const next = steps.next();
        const { done, value } = isAsync ? await next : (next as IteratorResult<unknown>);
        if (done) return void port.end();
        if (!inlet.add(value instanceof Promise ? await value : value)) await inlet.room();
      }
    },
    // Not at once: a generator cannot be closed from inside itself.
    destroy: () =>
      void Promise.resolve()
        .then(() => steps.return?.())
        .catch(() => {}),
  };
}

function isStream(rows: unknown): rows is Readable {
  return isObject(rows) && typeof rows.pipe === 'function' && typeof rows.destroy === 'function';
}

function stepsOf(rows: object): Steps {
  if (rows instanceof Uint8Array) return [rows].values();
  if ('getReader' in rows) {
    // The iterator of a web stream would wait for a chunk that may never come before it cancels.
    const reader = (rows as ReadableStream).getReader();
    return { next: () => reader.read(), return: () => reader.cancel() } as unknown as Steps;
  }
  const iterable = rows as AsyncIterable<unknown> & Iterable<unknown>;
  return iterable[Symbol.asyncIterator]?.() ?? iterable[Symbol.iterator]();
}
