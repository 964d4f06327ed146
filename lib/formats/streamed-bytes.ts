import { Readable } from 'node:stream';
import { Bell } from '../bell.js';
import { causeOf, RowdiffError } from '../errors.js';
import type { Scope } from '../scope.js';
import type { FreshBytes } from './bytes.js';

/** Also the most that can be peeked at. */
export const READ_AHEAD = 2 ** 20;

export function readFailure(cause: unknown): RowdiffError {
  if (cause instanceof RowdiffError) return cause;
  return new RowdiffError(
    'READ_FAILED',
    `cannot be read: ${causeOf(cause)}. Check the path and the file.`,
    {},
    { cause },
  );
}

/** Reads ahead of its caller by a fixed amount. A failure is thrown after the bytes that came before it. */
export function streamedBytes(stream: AsyncIterable<Uint8Array | string>, scope: Scope): FreshBytes {
  const chunks: Uint8Array[] = [];
  const changed = new Bell();
  let buffered = 0;
  let outcome: { failure?: RowdiffError } | undefined;

  async function pump(): Promise<void> {
    for await (const chunk of stream) {
      const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
      if (!(bytes instanceof Uint8Array)) throw new Error('it gives objects where bytes belong');
      chunks.push(bytes);
      buffered += bytes.length;
      changed.ring();
      while (buffered >= READ_AHEAD && !outcome) await changed.wait();
      scope.check();
    }
  }

  function settle(failure?: RowdiffError): void {
    outcome ??= { failure };
    changed.ring();
  }

  scope.defer(() => {
    settle();
    if (stream instanceof Readable) stream.destroy();
  });
  pump().then(
    () => settle(),
    (cause) => settle(readFailure(cause)),
  );

  const source: FreshBytes & { ended: boolean } = {
    ended: false,
    async peek(count, most = count) {
      while (buffered < Math.min(count, READ_AHEAD) && !outcome) await changed.wait();
      scope.check();
      if (buffered < count && outcome?.failure) throw outcome.failure;
      return Buffer.concat(chunks, Math.min(most, buffered));
    },
    read(page, most) {
      scope.check();
      if (buffered === 0 && outcome) {
        if (outcome.failure) throw outcome.failure;
        source.ended = true;
      }
      const count = Math.min(most, buffered);
      let whole = 0;
      for (let left = count; left > 0; ) {
        const chunk = chunks[whole];
        page.appendBytes(chunk.subarray(0, left));
        if (chunk.length <= left) whole++;
        else chunks[whole] = chunk.subarray(left);
        left -= chunk.length;
      }
      chunks.splice(0, whole);
      buffered -= count;
      if (count > 0) changed.ring();
      return count;
    },
    async wait() {
      while (buffered === 0 && !outcome) await changed.wait();
      await scope.breathe();
    },
  };
  return source;
}
