import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { onTestFinished } from 'vitest';

const DESCRIPTORS = '/proc/self/fd';

/** Whether the system shows which files are open. Where it does not, `openFiles` finds none. */
export const seesOpenFiles = existsSync(DESCRIPTORS);

/** The files in a folder that this process holds open, also those that have lost their names. */
export function openFiles(dir, pid = 'self') {
  if (!seesOpenFiles) return [];
  return readdirSync(`/proc/${pid}/fd`).flatMap((fd) => {
    try {
      return [readlinkSync(`/proc/${pid}/fd/${fd}`)].filter((target) => target.startsWith(dir));
    } catch {
      return [];
    }
  });
}

/** Follows the threads that start during a test. `onAnswer` gets a thread each time it has done a task. */
export function watchThreads(onAnswer) {
  const threads = { running: 0, answers: 0 };
  const follow = (worker) => {
    threads.running++;
    worker.once('exit', () => threads.running--);
    worker.on('message', (message) => {
      if (message === 'ready') return;
      threads.answers++;
      onAnswer?.(worker);
    });
  };
  process.on('worker', follow);
  onTestFinished(() => process.off('worker', follow));
  return threads;
}
