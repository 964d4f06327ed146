import type { EventEmitter } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { badOption } from '../lib/errors.js';
import { fileDestination } from '../lib/formats/destination.js';
import { writeFailure } from '../lib/formats/sink.js';
import type { Flags } from './flags.js';
import { isStdout } from './outputs.js';
import { withProgress } from './progress.js';

/** Runs `work` with a line of progress, and then writes what `--stats` asks for. `paths` are those to which rows go. */
export async function runOperator(
  operator: EventEmitter & { stats?: object },
  flags: Flags,
  paths: (string | undefined)[],
  work: () => Promise<void>,
): Promise<void> {
  const rowsToStdout = paths.filter(isStdout).length;
  if (rowsToStdout + Number(flags.stats === '-') > 1) {
    throw badOption('only one output can go to standard output. Give the others as files.');
  }
  const run = () => withProgress(operator, flags, rowsToStdout > 0, work);
  const runForStats = () => run().then(() => `${JSON.stringify(operator.stats, null, 2)}\n`);
  if (flags.stats === undefined) await run();
  else if (flags.stats === '-') process.stdout.write(await runForStats());
  else await withFile(flags.stats, runForStats);
}

/** Writes the text that `work` gives to `path`. A path that cannot be written fails before the work. */
export async function withFile(path: string, work: () => Promise<string>): Promise<void> {
  const fail = (cause: unknown) => Promise.reject(writeFailure(path, cause));
  const file = await Promise.resolve(path).then(fileDestination).catch(fail);
  try {
    const bytes = Buffer.from(await work());
    await file.write(bytes).then(file.commit).catch(fail);
  } finally {
    file.discard();
  }
}

/** Runs the pipelines of one operator's ports. It waits for all, so that none has a draft left when it fails. */
export async function allPipelines(pairs: readonly (readonly [Readable, Writable])[]): Promise<void> {
  const errors: unknown[] = [];
  await Promise.all(pairs.map(([from, to]) => pipeline(from, to).catch((error) => errors.push(error))));
  if (errors.length > 0) throw errors[0];
}

/** As in "2 added, 1 removed". */
export function describeCounts(counts: Record<string, number>): string {
  return Object.entries(counts)
    .map(([what, count]) => `${count} ${what}`)
    .join(', ');
}
