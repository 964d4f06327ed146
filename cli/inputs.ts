import type { Readable } from 'node:stream';
import { type Command, Option } from 'commander';
import type { TableOptions } from '../lib/db/table-source.js';
import { isDatabase } from '../lib/db/url.js';
import { badOption } from '../lib/errors.js';
import type { ReadOptions } from '../lib/formats/format.js';
import { FORMAT_NAMES, formatNamed, formatOfPath } from '../lib/formats/registry.js';
import { readRows } from '../lib/streams/read-rows.js';
import type { Flags } from './flags.js';

/** An input of a command, not yet opened. */
export interface InputArgument {
  path: string;
  options: ReadOptions & TableOptions;
  rows: Readable;
}

export const INPUT_HELP = 'a file, - for standard input, or a database URL with --table or --query';

const READ_FLAGS = [
  ['format <name>', `${FORMAT_NAMES.join(', ')} (default: by extension, else csv)`],
  ['delimiter <character>', 'what separates cells'],
  ['encoding <name>', 'of text without a byte order mark, as in windows-1252 or gbk (default: utf-8)'],
  ['sheet <name>', "a workbook's sheet, by name or by number from 1"],
  ['path <a.b>', 'where the array of rows lies in a JSON file'],
  ['table <name>', 'the table of an input that is a postgres://, mysql:// or sqlite: URL'],
  ['query <sql>', 'a SELECT, in place of a table'],
  ['no-header', 'the first row is data, and the columns are 1, 2, ...'],
];

/** Adds each reading flag for each of `sides`, and for all inputs unless the command has its own of that name. */
export function addReadFlags(command: Command, sides: readonly string[] = []): Command {
  const forOne = sides.length > 0 ? ` (for one input, as in --${sides[0]}-format or --${sides.at(-1)}-no-header)` : '';
  command.optionsGroup(`Reading${forOne}:`);
  for (const [flag, description] of READ_FLAGS) {
    if (!command.options.some(({ flags }) => flags === `--${flag}`)) command.option(`--${flag}`, description);
    for (const side of sides) command.addOption(new Option(`--${side}-${flag}`).hideHelp());
  }
  return command;
}

/** The name in `Flags` of a flag for one side: `beforeFormat` for `--before-format`. */
export function forSide(side: string, name: string): string {
  return side + name[0].toUpperCase() + name.slice(1);
}

/** What is given for one side replaces what is given for all. */
function readOptions(flags: Flags, side: string): InputArgument['options'] {
  const own = (name: string) => flags[forSide(side, name)];
  const entries = ['format', 'delimiter', 'encoding', 'sheet', 'path'].map((name) => [name, own(name) ?? flags[name]]);
  const { table, query } = (own('table') ?? own('query')) ? { table: own('table'), query: own('query') } : flags;
  const header = flags.header && !own('noHeader');
  return { ...Object.fromEntries(entries), table, query, header, tempDir: flags.tempDir };
}

/** `paths` are by side. `-` is standard input. Where nothing names an input's format, it has that of another. */
export function inputArguments(paths: Record<string, string>, flags: Flags): InputArgument[] {
  const all = Object.values(paths);
  if ((flags.table ?? flags.query) !== undefined && !all.some(isDatabase)) {
    throw badOption('--table and --query are for an input that is a database URL, such as sqlite:shop.db.');
  }
  if (all.indexOf('-') !== all.lastIndexOf('-'))
    throw badOption('only one input can be "-". Give the other as a file.');
  const sibling = all
    .filter((path) => !isDatabase(path))
    .map(formatOfPath)
    .find((format) => format && formatNamed(format).isText);
  return Object.entries(paths).map(([side, path]) => {
    const options = readOptions(flags, side);
    if (isDatabase(path)) options.format = 'ndjson';
    options.format ??= formatOfPath(path) ?? sibling ?? 'csv';
    const rows = path === '-' ? readRows(process.stdin, { ...options, name: 'stdin' }) : readRows(path, options);
    return { path, options, rows };
  });
}

/** The flags without those for reading, which `inputArguments` has used. */
export function operatorOptions({ format: _, ...options }: Flags): Flags & { key: string[] } {
  return options as Flags & { key: string[] };
}
