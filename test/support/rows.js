import { Readable, Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';

export const range = (count, make = (index) => index) => Array.from({ length: count }, (_, index) => make(index));

/** Rows in order of `id`, each with `value`. */
export const numbered = (count, value = 'x') => range(count, (id) => ({ id, value }));

/** A stream of the bytes of `text`, in chunks whose lengths go round `sizes`. */
export function chunked(text, sizes = [Number.POSITIVE_INFINITY]) {
  const bytes = Buffer.from(text);
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunks.at(-1).length) {
    chunks.push(bytes.subarray(at, at + sizes[chunks.length % sizes.length]));
  }
  return Readable.from(chunks, { objectMode: false, highWaterMark: 1 });
}

/** A Writable that keeps what it gets in `items`, and gives bytes as `text()`. A slow one waits after each item. */
export function collector({ slow = false } = {}) {
  const items = [];
  const stream = new Writable({
    objectMode: true,
    write(item, _encoding, callback) {
      items.push(item);
      if (slow) setImmediate().then(() => callback());
      else callback();
    },
  });
  return Object.assign(stream, { items, text: () => Buffer.concat(items).toString() });
}

/** The error with which a promise rejects, or with which reading a stream to its end does. */
export function failureOf(work) {
  return (work.toArray?.() ?? work).then(
    () => Promise.reject(new Error('Expected a failure, but the work succeeded.')),
    (error) => error,
  );
}
