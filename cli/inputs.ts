import type { Readable } from 'node:stream';
import { type Command, Option } from 'commander';
import { badOption } from '../lib/errors.js';
import type { ReadOptions } from '../lib/formats/format.js';
import { FORMAT_NAMES, formatNamed, formatOfPath } from '../lib/formats/registry.js';
import { readRows } from '../lib/streams/read-rows.js';
import type { Flags } from './flags.js';

/** An input of a command, not yet opened. */
export interface InputArgument {
  path: string;
  options: ReadOptions;
  rows: Readable;
}

const READ_FLAGS = [
  ['format <name>', `${FORMAT_NAMES.join(', ')} (default: by extension, else csv)`],
  ['delimiter <character>', 'what separates cells'],
  ['no-header', 'the first row is data, and the columns are 1, 2, ...'],
];

/** Adds each reading flag for all inputs, and where there are several, for each of `sides`. */
export function addReadFlags(command: Command, sides: readonly string[] = []): Command {
  const forOne = sides.length > 0 ? ` (for one input, as in --${sides[0]}-format or --${sides.at(-1)}-no-header)` : '';
  command.optionsGroup(`Reading${forOne}:`);
  for (const [flag, description] of READ_FLAGS) {
    command.option(`--${flag}`, description);
    for (const side of sides) command.addOption(new Option(`--${side}-${flag}`).hideHelp());
  }
  return command;
}

function readOptions(flags: Flags, side: string): ReadOptions {
  const entries = READ_FLAGS.map(([flag]) => {
    const general = new Option(`--${flag}`);
    const own = flags[new Option(`--${side}-${flag}`).attributeName()];
    return [general.attributeName(), own === undefined ? flags[general.attributeName()] : general.negate ? false : own];
  });
  return Object.fromEntries(entries);
}

/** `paths` are by side. `-` is standard input. Where nothing names an input's format, it has that of another. */
export function inputArguments(paths: Record<string, string>, flags: Flags): InputArgument[] {
  const all = Object.values(paths);
  if (all.indexOf('-') !== all.lastIndexOf('-'))
    throw badOption('only one input can be "-". Give the other as a file.');
  const sibling = all.map(formatOfPath).find((format) => format && formatNamed(format).isText);
  return Object.entries(paths).map(([side, path]) => {
    const options = readOptions(flags, side);
    options.format ??= formatOfPath(path) ?? sibling ?? 'csv';
    return {
      path,
      options,
      rows: path === '-' ? readRows(process.stdin, { ...options, name: 'stdin' }) : readRows(path, options),
    };
  });
}

/** The flags without those for reading, which `inputArguments` has used. */
export function operatorOptions({ format: _, ...options }: Flags): Flags & { key: string[] } {
  return options as Flags & { key: string[] };
}
