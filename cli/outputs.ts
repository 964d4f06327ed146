import type { EventEmitter } from 'node:events';
import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Writable } from 'node:stream';
import { badOption, quote } from '../lib/errors.js';
import { fileDestination } from '../lib/formats/destination.js';
import { formatNamed, formatOfPath } from '../lib/formats/registry.js';
import { writeFailure } from '../lib/formats/sink.js';
import { writeRows } from '../lib/streams/write-rows.js';
import type { Flags } from './flags.js';
import type { InputArgument } from './inputs.js';
import { isStdout } from './pipelines.js';
import { withProgress } from './progress.js';

/** Writes to `path`, or without one to standard output. Where no extension names a format, it is that of `like`. */
export function rowOutput(path: string | undefined, like: InputArgument, { tempDir }: Flags): Writable {
  const toFile = path !== undefined && path !== '-';
  const { format: inputFormat, delimiter, header } = like.options;
  const format = (toFile && formatOfPath(path)) || (formatNamed(inputFormat).isText ? inputFormat : 'ndjson');
  return writeRows(toFile ? path : process.stdout, {
    format,
    header,
    tempDir,
    delimiter: format === inputFormat ? delimiter : undefined,
  });
}

/** Throws if an output is one of the inputs, or two outputs are one file. */
export function refuseOverwrite(outputs: (string | undefined)[], inputs: readonly InputArgument[]): void {
  const taken = new Map(inputs.map(({ path }) => [identify(path === '-' ? '/dev/stdin' : path), 'an input']));
  for (const path of outputs) {
    const id = path === undefined ? undefined : identify(path);
    if (path === undefined || id === undefined) continue;
    if (taken.has(id))
      throw badOption(`the output ${quote(path)} is also ${taken.get(id)}, which would be lost. Give it another name.`);
    taken.set(id, 'another output');
  }
}

/** The same for every name of one regular file, present or to come. */
function identify(path: string): string | undefined {
  if (path === '-') return undefined;
  try {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    if (!stats) return join(realpathSync(dirname(path)), basename(path));
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    return resolve(path);
  }
}

/**
 * Runs `work` with a line of progress, and then writes the operator's stats as JSON if `--stats` asks for that.
 * A path that cannot be written fails before the work. `paths` are those to which rows go.
 */
export function runOperator(
  operator: EventEmitter & { stats?: object },
  flags: Flags,
  paths: (string | undefined)[],
  work: () => Promise<void>,
): Promise<void> {
  const run = () => withProgress(operator, flags, paths.some(isStdout), work);
  if (flags.stats === undefined) return run();
  return withFile(flags.stats, () => run().then(() => `${JSON.stringify(operator.stats, null, 2)}\n`));
}

/** Writes the text that `work` gives to `path`, which is opened first. */
export async function withFile(path: string, work: () => Promise<string>): Promise<void> {
  const fail = (cause: unknown) => Promise.reject(writeFailure(path, cause));
  const file = await Promise.resolve(path).then(fileDestination).catch(fail);
  try {
    await file
      .write(Buffer.from(await work()))
      .then(file.commit)
      .catch(fail);
  } finally {
    file.discard();
  }
}
