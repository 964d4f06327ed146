import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

/** The same for every name of one regular file, present or to come. */
export function fileIdentity(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    if (!stats) return join(realpathSync(dirname(path)), basename(path));
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    return resolve(path);
  }
}

export function isSameFile(a: string | undefined, b: string | undefined): boolean {
  const identity = a === undefined ? undefined : fileIdentity(a);
  return identity !== undefined && b !== undefined && identity === fileIdentity(b);
}
