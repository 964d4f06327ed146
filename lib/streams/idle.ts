import { RowdiffError } from '../errors.js';
import type { Inlet } from './inlet.js';
import type { Outlet } from './outlet.js';

const watchers = new Set<() => void>();

function notify(): void {
  for (const watcher of [...watchers]) watcher();
}

/** Calls `watcher` when the process runs out of work. Returns what cancels that. One listener serves all. */
export function onIdle(watcher: () => void): () => void {
  if (watchers.size === 0) process.on('beforeExit', notify);
  watchers.add(watcher);
  return () => {
    if (watchers.delete(watcher) && watchers.size === 0) process.off('beforeExit', notify);
  };
}

/** Why an operator is unfinished when the process runs out of work, if the cause lies in how its inputs are fed. */
export function standstillError(inlets: readonly Inlet[], outlets: readonly Outlet[]): RowdiffError | undefined {
  const side = inlets.find(({ isConnected }) => !isConnected)?.name;
  if (side !== undefined) {
    const problem = `this input was never connected. Pipe rows into it, or give them as the "${side}" option.`;
    return new RowdiffError('NOT_CONNECTED', problem, { side });
  }
  const full = inlets.find(({ holdsWriter }) => holdsWriter);
  const awaited = inlets.find(({ holdsWriter, hasEnded }) => !holdsWriter && !hasEnded);
  if (!full || !awaited || outlets.some(({ isFull }) => isFull)) return undefined;
  const problem = `this input is full, and waits for rows of "${awaited.name}" that never come. End that input, or if one producer feeds both, set "overflow".`;
  return new RowdiffError('DEADLOCK', problem, { side: full.name });
}
