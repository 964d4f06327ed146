import type { EventEmitter } from 'node:events';
import type { Progress } from '../lib/progress.js';
import type { Flags } from './flags.js';

const QUIET_MS = 1000;
const CLEAR_LINE = '\r\x1b[K';

/**
 * Once the work has taken a while, keeps a line about it on a terminal, and takes that away when `work` settles.
 * `streamsRows` says that rows go to standard output meanwhile: on the same screen, the line would break into them.
 */
export async function withProgress(
  source: EventEmitter,
  flags: Flags,
  streamsRows: boolean,
  work: () => Promise<void>,
): Promise<void> {
  const { stderr, stdout } = process;
  if (flags.quiet || !stderr.isTTY || process.env.TERM === 'dumb' || (streamsRows && stdout.isTTY)) return work();
  const began = Date.now();
  let isShown = false;
  const show = (progress: Progress) => {
    if (Date.now() - began < QUIET_MS) return;
    isShown = true;
    stderr.write(CLEAR_LINE + describeProgress(progress).slice(0, (stderr.columns || 80) - 1));
  };
  source.on('progress', show);
  try {
    await work();
  } finally {
    source.off('progress', show);
    if (isShown) stderr.write(CLEAR_LINE);
  }
}

export function describeProgress({ phase, bytes, totalBytes, bytesPerSecond, secondsLeft }: Progress): string {
  if (bytes === 0) return phase;
  const amount = totalBytes === undefined ? size(bytes) : `${size(bytes)} of ${size(totalBytes)}`;
  const left = secondsLeft === undefined ? '' : `, ${duration(secondsLeft)} left`;
  return `${phase}: ${amount}, ${size(bytesPerSecond)}/s${left}`;
}

function size(bytes: number): string {
  if (bytes >= 2 ** 30) return `${(bytes / 2 ** 30).toFixed(1)} GB`;
  return bytes >= 2 ** 20 ? `${Math.round(bytes / 2 ** 20)} MB` : `${Math.ceil(bytes / 1024)} KB`;
}

function duration(seconds: number): string {
  return seconds < 100 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}
