import type { Command } from 'commander';
import { formatOfPath } from '../lib/formats/registry.js';
import { apply } from '../transforms/apply.js';
import { addCodingFlags } from './coding.js';
import { addCompareFlags, addExamples, addMatchFlags, addResourceFlags, type Flags } from './flags.js';
import { addReadFlags, inputArguments, operatorOptions } from './inputs.js';
import { refuseOverwrite, rowOutput, runOperator } from './outputs.js';
import { allPipelines, countLine, refuseSharedStdout } from './pipelines.js';

export function addApply(program: Command): void {
  const command = program
    .command('apply')
    .summary('apply the changes that diff wrote')
    .description('Apply changes to the rows of before, and write those of after. Give it the options of the diff.')
    .argument('<before>', 'a file, - for standard input, or a database URL with --table or --query')
    .argument('<changes>', 'change events or flagged rows, likewise')
    .option('--reverse', 'undo the events: the first input is then the after side')
    .optionsGroup('Output:')
    .option('-o, --output <file>', 'where the rows go, which may be the first input (default: standard output)')
    .option('--rejects <file>', 'write changes that do not fit here, with the reason, in place of failing')
    .option('--stats <file>', 'write the counts as JSON')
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

/** The reading flags of the diff told of its inputs. It wrote the changes in UTF-8, in the format of their extension. */
function forFirstInput(flags: Flags, beforePath: string, changesPath: string): Flags {
  const format = formatOfPath(changesPath);
  const isOtherFormat =
    format !== undefined && format !== (flags.beforeFormat ?? flags.format ?? formatOfPath(beforePath) ?? 'csv');
  const moved = { ...flags };
  for (const name of ['encoding', 'sheet', 'path', ...(isOtherFormat ? ['format', 'delimiter'] : [])]) {
    moved[`before${name[0].toUpperCase()}${name.slice(1)}`] ??= flags[name];
    moved[name] = undefined;
  }
  return moved;
}

async function run(beforePath: string, changesPath: string, flags: Flags): Promise<void> {
  const inputs = inputArguments(
    { before: beforePath, changes: changesPath },
    forFirstInput(flags, beforePath, changesPath),
  );
  const [before, changes] = inputs;
  const rejects = flags.rejects !== undefined;
  if (rejects) refuseSharedStdout([flags.output, flags.rejects]);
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
  process.stderr.write(countLine({ added, removed, changed, ...(rejects && { rejected }) }));
  for (const note of rows.notes) process.stderr.write(`note: ${note}\n`);
}
