// Once a reader has ended, its caller takes the rows for read, and may change the file or table that they came from.
import { type BigIntStats, statSync } from 'node:fs';
import { RowdiffError } from '../errors.js';
import { holdInput } from '../formats/held-input.js';
import type { ObjectInput, OpenContext, Source } from '../formats/input.js';
import { readFailure } from '../formats/streamed-bytes.js';
import type { Detachable } from './links.js';

/** A change to the file is then an error. Once it is open, it may be removed or replaced. */
export function detachableFile(path: string, source: Source): Detachable {
  let isOpen = false;
  let promised: BigIntStats | undefined;
  function verify(): void {
    if (!promised?.isFile()) return;
    const now = statOf(path, false);
    const isSafe = now?.ino === promised.ino ? now.size === promised.size && now.mtimeNs === promised.mtimeNs : isOpen;
    if (isSafe) return;
    throw new RowdiffError('READ_FAILED', 'the file changed before it was read. Keep it until the output has ended.');
  }
  const open: Source['open'] = async (context) => {
    verify();
    isOpen = true;
    return source.open(context);
  };
  async function detach(): Promise<void> {
    promised = statOf(path, !isOpen);
  }
  return { source: { ...source, open }, detach, verify };
}

function statOf(path: string, throwIfNoEntry: boolean): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry });
  } catch (cause) {
    throw readFailure(cause);
  }
}

/** Nothing shows a change to a table, so the rows that are left are read first, and wait on disk. */
export function detachableTable(source: Source, tempDir: string | undefined): Detachable {
  let rest: Promise<ObjectInput> | undefined;
  let reading: ReturnType<ObjectInput['read']> | undefined;
  const current = (context: OpenContext) => (rest ??= source.open(context) as Promise<ObjectInput>);
  const open: Source['open'] = async (context) => ({
    ...(await current(context)),
    read: () => (reading = current(context).then((input) => input.read())),
  });
  return {
    source: { ...source, open },
    async detach(scope) {
      rest = Promise.all([current({ scope, keyNames: [] }), reading ?? 'unread']).then(async ([input, lastBatch]) => {
        if (lastBatch) await holdInput(input, { tempDir }, scope);
        return input;
      });
      await rest;
    },
  };
}
