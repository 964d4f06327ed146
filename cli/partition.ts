import { mkdirSync, readdirSync, rmdirSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { onExit } from 'signal-exit';
import { badOption, quote } from '../lib/errors.js';
import { GZIP_EXTENSION } from '../lib/formats/format.js';
import { formatNamed, formatOfPath } from '../lib/formats/registry.js';
import { writeFailure } from '../lib/formats/sink.js';
import { partition } from '../transforms/partition.js';
import { addExamples, addKeyFlags, addResourceFlags, type Flags, STATS_FLAG } from './flags.js';
import { addReadFlags, INPUT_HELP, type InputArgument, inputArguments, operatorOptions } from './inputs.js';
import { refuseOverwrite, rowOutput } from './outputs.js';
import { allPipelines, describeCounts, runOperator } from './run.js';

export function addPartition(program: Command): void {
  const command = program
    .command('partition')
    .summary('deal rows into slices by a hash of their key')
    .description('Deal rows into slices by a hash of their key. The diffs of matching slices add up to the whole diff.')
    .argument('<input>', INPUT_HELP)
    .requiredOption('--parts <count>', 'how many slices to make', Number)
    .requiredOption('-o, --output <folder>', 'where part-0, part-1, ... go')
    .option(...STATS_FLAG)
    .action(run);
  addKeyFlags(command);
  addReadFlags(command);
  addResourceFlags(command);
  addExamples(command, 'old.csv --key id --parts 8 -o old', 'new.ndjson --key id --parts 8 -o new');
}

async function run(path: string, flags: Flags): Promise<void> {
  const [input] = inputArguments({ input: path }, flags);
  const slices = partition({ ...operatorOptions(flags), parts: flags.parts });
  const digits = String(flags.parts - 1).length;
  const names = slices.parts.map((_, index) => `part-${String(index).padStart(digits, '0')}${extensionFor(input)}`);
  const paths = names.map((name) => join(flags.output, name));
  await inFolder(flags.output, async () => {
    refuseOverwrite([...paths, flags.stats], [input]);
    refuseOtherParts(flags.output, names);
    await runOperator(slices, flags, paths, () =>
      allPipelines([
        [input.rows, slices],
        ...slices.parts.map((part, index) => [part, rowOutput(paths[index], input, flags)] as const),
      ]),
    );
  });
  const rows = slices.stats.parts.reduce((sum, count) => sum + count);
  process.stderr.write(`${describeCounts({ rows, parts: flags.parts })}\n`);
}

/** Text keeps its format, and its gzip. Any other input gives NDJSON. */
function extensionFor({ path, options: { format = 'ndjson' } }: InputArgument): string {
  if (!formatNamed(format).isText) return '.ndjson';
  const unpacked = path.replace(GZIP_EXTENSION, '');
  return (formatOfPath(path) === format ? extname(unpacked) : `.${format}`) + path.slice(unpacked.length);
}

/** Slices of an earlier run that this one would not replace could be taken for its own. */
function refuseOtherParts(folder: string, names: readonly string[]): void {
  const other = readdirSync(folder).find((name) => /^part-\d+\./.test(name) && !names.includes(name));
  if (other === undefined) return;
  throw badOption(
    `${quote(join(folder, other))} is a slice of another partitioning. Remove it, or use another folder.`,
  );
}

/** Makes the folder if need be, and takes it away again if the process ends before the work is done. */
async function inFolder(folder: string, work: () => Promise<void>): Promise<void> {
  let firstMade: string | undefined;
  try {
    firstMade = mkdirSync(resolve(folder), { recursive: true });
  } catch (cause) {
    throw writeFailure(folder, cause);
  }
  const remove = () => {
    try {
      for (let made = resolve(folder); firstMade && made.startsWith(firstMade); made = dirname(made)) rmdirSync(made);
    } catch {
      // What is not empty stays.
    }
  };
  // The drafts in it have to go first.
  const forget = onExit(remove, { alwaysLast: true });
  await work();
  forget();
}
