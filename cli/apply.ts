import type { Command } from 'commander';
import { formatOfPath } from '../lib/formats/registry.js';
import { apply } from '../transforms/apply.js';
import { addCodingFlags } from './coding.js';
import { addCompareFlags, addExamples, addMatchFlags, addResourceFlags, type Flags, STATS_FLAG } from './flags.js';
import { addReadFlags, forSide, INPUT_HELP, inputArguments, operatorOptions } from './inputs.js';
import { refuseOverwrite, rowOutput } from './outputs.js';
import { allPipelines, describeCounts, runOperator } from './run.js';

export function addApply(program: Command): void {
  const command = program
    .command('apply')
    .summary('apply the changes that diff wrote')
    .description('Apply changes to the rows of before, and write those of after. Give it the options of the diff.')
    .argument('<before>', INPUT_HELP)
    .argument('<changes>', 'change events or flagged rows, likewise')
    .option('--reverse', 'undo the events: the first input is then the after side')
    .optionsGroup('Output:')
    .option('-o, --output <file>', 'where the rows go, which may be the first input (default: standard output)')
    .option('--rejects <file>', 'write changes that do not fit here, with the reason, in place of failing')
    .option(...STATS_FLAG)
    .action(run);
  addMatchFlags(command, 'error (default), first, last or pair');
  addCompareFlags(command);
  addCodingFlags(command);
  addReadFlags(command, ['before', 'changes']);
  addResourceFlags(command);
  addExamples(
    command,
    'old.csv changes.ndjson --key id -o new.csv',
    'new.csv changes.ndjson --key id --reverse -o old.csv',
    'stock.csv captured.csv --key sku --preset datastage-capture --rejects misfits.csv -o stock.csv',
  );
}

/** Moves to the first input the reading flags that cannot be meant for changes, which `diff` writes in its own way. */
function forFirstInput(flags: Flags, { before, changes }: Record<string, string>): Flags {
  const format = formatOfPath(changes);
  const isOtherFormat =
    format !== undefined && format !== (flags.beforeFormat ?? flags.format ?? formatOfPath(before) ?? 'csv');
  const moved = { ...flags };
  for (const name of ['encoding', 'sheet', 'path', ...(isOtherFormat ? ['format', 'delimiter'] : [])]) {
    moved[forSide('before', name)] ??= flags[name];
    moved[name] = undefined;
  }
  return moved;
}

async function run(beforePath: string, changesPath: string, flags: Flags): Promise<void> {
  const paths = { before: beforePath, changes: changesPath };
  const inputs = inputArguments(paths, forFirstInput(flags, paths));
  const [before, changes] = inputs;
  const rejects = flags.rejects !== undefined;
  refuseOverwrite([flags.rejects, flags.stats], inputs);
  refuseOverwrite([flags.output, flags.rejects, flags.stats], [changes]);
  const rows = apply({ ...operatorOptions(flags), before: before.rows, changes: changes.rows, rejects });
  await runOperator(rows, flags, rejects ? [flags.output, flags.rejects] : [flags.output], () =>
    allPipelines([
      [rows, rowOutput(flags.output, before, flags)],
      ...(rows.rejects ? [[rows.rejects, rowOutput(flags.rejects, changes, flags, true)] as const] : []),
    ]),
  );
  const { added, removed, changed, rejected } = rows.stats;
  process.stderr.write(`${describeCounts({ added, removed, changed, ...(rejects && { rejected }) })}\n`);
  for (const note of rows.notes) process.stderr.write(`note: ${note}\n`);
}
