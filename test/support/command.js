import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const BIN = fileURLToPath(new URL('../../dist/cli.cjs', import.meta.url));

/** Runs the built command. `args` is a list, or text that is split at spaces. */
export function rowdiff(args, options = {}) {
  const words = typeof args === 'string' ? args.split(' ') : args;
  return spawnSync(process.execPath, [BIN, ...words], { encoding: 'utf8', maxBuffer: 2 ** 28, ...options });
}
