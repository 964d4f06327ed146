import { type Readable, Writable, type WritableOptions } from 'node:stream';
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

/** The hooks of the port of an input that is given: what is written there would be mixed with its rows. */
export function refusingHooks({ name }: Inlet): WritableOptions {
  const problem = `"${name}" is given as an option, and is also written to. Do one or the other.`;
  return { objectMode: true, write: (_chunk, _encoding, callback) => callback(badOption(problem)) };
}

/** `port` ends with the rows, and hears of their failure. */
export function connectGiven(rows: object, inlet: Inlet, port: Writable): Given {
  const end = () => inlet.final(() => port.end());
  return isStream(rows)
    ? givenStream(rows, inlet, end, (error) => port.destroy(error))
    : givenIterable(rows, inlet, end);
}

function givenStream(rows: Readable, inlet: Inlet, end: () => void, fail: (error: Error) => void): Given {
  const { objectMode, highWaterMark } = inlet.settings;
  // A Writable of bytes would throw on an object from inside `pipe`, where nobody can catch it.
  const funnel = new Writable({ objectMode: true, highWaterMark: objectMode ? highWaterMark : 1, write: inlet.write });
  inlet.attach(funnel.on('finish', end).on('error', fail));
  // The watch that comes with the pipe ends with it, and this stream is ours to its end.
  inlet.watch(rows);
  // It may have other consumers, which would take rows that are piped only later.
  rows.pipe(funnel);
  return { destroy: (error) => rows.destroy(error) };
}

/** Its rows go to the inlet with no stream between. */
function givenIterable(rows: object, inlet: Inlet, end: () => void): Given {
  const isAsync = Symbol.asyncIterator in rows;
  const steps = stepsOf(rows);
  return {
    async feed() {
      for (;;) {
        const next = steps.next();
        const { done, value } = isAsync ? await next : (next as IteratorResult<unknown>);
        if (done) return end();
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
