import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { diff } from '../transforms/diff.js';
import { addCompareFlags, addExamples, addMatchFlags, addResourceFlags, type Flags, list } from './flags.js';
import { addReadFlags, inputArguments, operatorOptions } from './inputs.js';
import { refuseOverwrite, rowOutput, withStats } from './outputs.js';
import { summary } from './summary.js';

export function addDiff(program: Command): void {
  const command = program
    .command('diff')
    .summary('list the rows that were added, removed or changed')
    .description(
      'List the rows that were added, removed or changed. Exits 0 if the inputs are the same, 1 if they differ, 2 on an error.',
    )
    .argument('<before>', 'a file, or - for standard input')
    .argument('<after>', 'likewise')
    .optionsGroup('Output:')
    .option('-o, --output <file>', 'where the changes go, in the format of its extension (default: standard output)')
    .option('--include <types>', 'which of added, removed, changed and identical to write', list)
    .option('--stats <file>', 'write the counts as JSON')
    .action(run);
  addMatchFlags(command, 'error (default), first, last or pair').option(
    '--no-equal-null',
    'a key with a null matches nothing',
  );
  addCompareFlags(command);
  addReadFlags(command, ['before', 'after']);
  addResourceFlags(command);
  addExamples(
    command,
    'old.csv new.csv --key id',
    'old.csv new.ndjson --key region,sku --ignore updated_at -o changes.ndjson',
    'old.csv new.csv --key id:number --sorted --tolerance price:0.01 --stats counts.json',
  );
}

async function run(beforePath: string, afterPath: string, flags: Flags): Promise<void> {
  const inputs = inputArguments({ before: beforePath, after: afterPath }, flags);
  const [before, after] = inputs;
  refuseOverwrite([flags.output, flags.stats], inputs);
  const changes = diff({ ...operatorOptions(flags), before: before.rows, after: after.rows });
  const { stats } = changes;
  await withStats(flags.stats, stats, () => pipeline(changes, rowOutput(flags.output, before, flags)));
  process.stderr.write(summary(stats));
  const differences = stats.added + stats.removed + stats.changed + stats.onlyBefore.length + stats.onlyAfter.length;
  process.exitCode = differences > 0 ? 1 : 0;
}
