// Once a reader has ended, its caller takes the rows for read, and may change the file or table that they came from.
import { statSync } from 'node:fs';
import { holdInput } from '../db/held-input.js';
import { RowdiffError } from '../errors.js';
import type { ObjectInput, OpenContext, Source } from '../formats/input.js';
import { readFailure } from '../formats/streamed-bytes.js';
import type { Detachable } from './links.js';

/** A change to the file is then an error. */
export function detachableFile(path: string, source: Source): Detachable {
  let isOpen = false;
  let promised: string | undefined;
  const open: Source['open'] = async (context) => {
    isOpen = true;
    if (promised === undefined || promised === versionOf(path)) return source.open(context);
    throw new RowdiffError('READ_FAILED', 'the file changed before it was read. Keep it until the output has ended.');
  };
  return {
    source: { ...source, open },
    async detach() {
      if (!isOpen) promised = versionOf(path);
    },
  };
}

function versionOf(path: string): string {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.ino}:${stats.size}:${stats.mtimeNs}` : '';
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
      rest = Promise.all([current({ scope, keyNames: [] }), reading ?? 'unread']).then(([input, lastBatch]) =>
        lastBatch ? holdInput(input, scope, tempDir) : input,
      );
      await rest;
    },
  };
}
