import { readdirSync, statSync, unlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const MARK = '.rowdiff-';

/** The drafts in each folder, kept for one turn of the event loop: many outputs may open there at once. */
const listed = new Map<string, string[]>();

function draftsIn(folder: string): string[] {
  if (listed.size === 0) setImmediate(() => listed.clear()).unref();
  const names = listed.get(folder) ?? readdirSync(folder).filter((name) => name.includes(MARK));
  listed.set(folder, names);
  return names;
}

function prefixOf(target: string): string {
  return `.${basename(target).slice(0, 60)}${MARK}`;
}

/** A hidden name beside `target`, which says what process writes it. */
export function draftPath(target: string): string {
  return join(dirname(target), `${prefixOf(target)}${process.pid}-${Math.random().toString(36).slice(2)}`);
}

/** Removes the drafts of `target` that killed processes have left. What cannot be listed or removed stays. */
export function sweepDrafts(target: string): void {
  const prefix = prefixOf(target);
  try {
    for (const name of draftsIn(dirname(target))) {
      const pid = name.startsWith(prefix) && /^(\d+)-[a-z\d]+$/.exec(name.slice(prefix.length))?.[1];
      const path = join(dirname(target), name);
      if (pid && isAbandoned(path, Number(pid))) removeDraft(path);
    }
  } catch {}
}

/** Never throws: a draft that stays is swept by the next run. */
export function removeDraft(path: string): void {
  try {
    unlinkSync(path);
  } catch {}
}

function isAbandoned(path: string, pid: number): boolean {
  // In a container every run may have the same id.
  if (pid === process.pid) return statSync(path).mtimeMs < Date.now() - process.uptime() * 1000;
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
