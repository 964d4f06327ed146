import type { Writable } from 'node:stream';
import { isDatabase, sqliteFile } from '../lib/db/url.js';
import { badOption, quote } from '../lib/errors.js';
import { formatNamed, formatOfPath } from '../lib/formats/registry.js';
import { fileIdentity, isSameFile } from '../lib/formats/same-file.js';
import { writeRows } from '../lib/streams/write-rows.js';
import type { Flags } from './flags.js';
import type { InputArgument } from './inputs.js';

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

export function isStdout(path: string | undefined): path is '-' | undefined {
  return path === undefined || path === '-';
}
