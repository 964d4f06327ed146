import { statSync } from 'node:fs';
import { RowdiffError } from '../errors.js';
import type { Source } from '../formats/input.js';
import { readFailure } from '../formats/streamed-bytes.js';

/** Once its reader has ended, a file may be taken for read and be reused. `detach` makes that an error. */
export function detachableFile(path: string, source: Source): { source: Source; detach(): void } {
  let isOpen = false;
  let promised: string | undefined;
  const open: Source['open'] = async (context) => {
    isOpen = true;
    if (promised === undefined || promised === versionOf(path)) return source.open(context);
    throw new RowdiffError('READ_FAILED', 'the file changed before it was read. Keep it until the output has ended.');
  };
  return {
    source: { ...source, open },
    detach() {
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
