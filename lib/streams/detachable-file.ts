// Once a reader has ended, its caller takes the rows for read, and may change the file that they came from.
import { type BigIntStats, statSync } from 'node:fs';
import { RowdiffError } from '../errors.js';
import type { Source } from '../formats/input.js';
import { attemptRead } from '../formats/reread.js';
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
  return attemptRead(() => statSync(path, { bigint: true, throwIfNoEntry }));
}
