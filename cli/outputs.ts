import type { EventEmitter } from 'node:events';
import type { Writable } from 'node:stream';
import { isDatabase, sqliteFile } from '../lib/db/url.js';
import { badOption, quote } from '../lib/errors.js';
import { fileDestination } from '../lib/formats/destination.js';
import { formatNamed, formatOfPath } from '../lib/formats/registry.js';
import { fileIdentity, isSameFile } from '../lib/formats/same-file.js';
import { writeFailure } from '../lib/formats/sink.js';
import { writeRows } from '../lib/streams/write-rows.js';
import type { Flags } from './flags.js';
import type { InputArgument } from './inputs.js';
import { isStdout, refuseSharedStdout } from './pipelines.js';
import { withProgress } from './progress.js';

/** Writes to `path`, or without one to standard output. Where no extension names a format, it is that of `like`. */
export function rowOutput(
  path: string | undefined,
  like: InputArgument,
  { tempDir }: Flags,
  addsColumns = false,
): Writable {
  if (isDatabase(path)) throw badOption('an output cannot be a database. To write to a table, use "rowdiff sync".');
  // An output may replace the first input, but not the whole database that holds it.
  if (isDatabase(like.path)) refuseOverwrite([path], [like]);
  const toFile = !isStdout(path);
  const { format: inputFormat, delimiter, header } = like.options;
  // Plain lines would gain a header as delimited text.
  const staysLines = inputFormat === 'lines' && !addsColumns && /\.txt(?:\.gz)?$/i.test(path ?? '');
  const { isText } = formatNamed(inputFormat);
  const keepsFormat = !toFile || staysLines || (isText && isSameFile(path, like.path));
  const format = (!keepsFormat && formatOfPath(path)) || (isText ? inputFormat : 'ndjson');
  return writeRows(toFile ? path : process.stdout, {
    format,
    header,
    tempDir,
    ...(format === inputFormat && { delimiter, like: like.rows }),
  });
}

/** Throws if an output is one of the inputs, or two outputs are one file. */
export function refuseOverwrite(outputs: (string | undefined)[], inputs: readonly { path: string }[]): void {
  const files = inputs.map(({ path }) => (path === '-' ? '/dev/stdin' : (sqliteFile(path) ?? path)));
  const taken = new Map(files.map((file) => [fileIdentity(file), 'an input']));
  for (const path of outputs) {
    const id = isStdout(path) ? undefined : fileIdentity(path);
    if (path === undefined || id === undefined) continue;
    if (taken.has(id))
      throw badOption(`the output ${quote(path)} is also ${taken.get(id)}, which would be lost. Give it another name.`);
    taken.set(id, 'another output');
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
  if (flags.stats === '-') refuseSharedStdout([...paths, flags.stats]);
  return withStats(flags.stats, operator, () => withProgress(operator, flags, paths.some(isStdout), work));
}

/** Runs `work`, and then writes the stats that `holder` has by then to `path`, if there is one. */
export function withStats(
  path: string | undefined,
  holder: { stats?: object },
  work: () => Promise<void>,
): Promise<void> {
  if (path === undefined) return work();
  const text = () => work().then(() => `${JSON.stringify(holder.stats, null, 2)}\n`);
  return isStdout(path) ? text().then((json) => void process.stdout.write(json)) : withFile(path, text);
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
