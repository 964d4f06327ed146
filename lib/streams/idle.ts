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
