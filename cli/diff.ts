import type { Command } from 'commander';
import { splitEscaped } from '../lib/keys/spec.js';
import { diff } from '../transforms/diff.js';
import { flag } from '../transforms/flag.js';
import { addCodingFlags } from './coding.js';
import {
  addCompareFlags,
  addExamples,
  addMatchFlags,
  addResourceFlags,
  EQUAL_NULL_FLAG,
  type Flags,
  list,
  STATS_FLAG,
} from './flags.js';
import { addReadFlags, INPUT_HELP, inputArguments, operatorOptions } from './inputs.js';
import { refuseOverwrite, rowOutput } from './outputs.js';
import { runOperator } from './run.js';
import { addViewFlags, Views } from './views.js';

/** Any of these asks for flagged rows in place of events, in every format. */
const FLAGGING = ['preset', 'column', 'codes', 'prefer', 'returnFields', 'select'];

export function addDiff(program: Command): void {
  const command = program
    .command('diff')
    .summary('list the rows that were added, removed or changed')
    .description(
      'List the rows that were added, removed or changed. Exits 0 if the inputs are the same, 1 if they differ, 2 on an error.',
    )
    .argument('<before>', INPUT_HELP)
    .argument('<after>', 'likewise')
    .optionsGroup('Output:')
    .option('-o, --output <file>', 'where the changes go, in the format of its extension (default: standard output)')
    .option('--include <types>', 'which of added, removed, changed and identical to write', list)
    .option('--limit <count>', 'write or show only the first so many rows; all are still compared and counted', Number)
    .option(...STATS_FLAG)
    .action(run);
  addViewFlags(command);
  addMatchFlags(command, 'error (default), first, last or pair').option(...EQUAL_NULL_FLAG);
  addCompareFlags(command);
  addCodingFlags(command)
    .option('--prefer <side>', 'whose values a matched row has: after (default) or before')
    .option('--return-fields <columns>', 'columns of before to add', list)
    .option(
      '--select <columns>',
      'the only columns to write, as in id,old=before.price,new=after.price',
      (text, earlier: string[] = []) => [...earlier, ...splitEscaped(text, ',')],
    );
  addReadFlags(command, ['before', 'after']);
  addResourceFlags(command);
  addExamples(
    command,
    'old.csv new.csv --key id',
    'old.csv new.ndjson --key region,sku --ignore updated_at -o changes.ndjson',
    'old.csv new.csv --key id:number --sorted --tolerance price:0.01 --stats counts.json',
    'old.csv new.csv --key id --preset hop -o flagged.csv',
  );
}

async function run(beforePath: string, afterPath: string, flags: Flags): Promise<void> {
  const inputs = inputArguments({ before: beforePath, after: afterPath }, flags);
  const [before, after] = inputs;
  refuseOverwrite([flags.output, flags.stats], inputs);
  const isFlagging = FLAGGING.some((name) => flags[name] !== undefined);
  const views = new Views(flags, isFlagging);
  const options = { ...operatorOptions(flags), ...views.options, before: before.rows, after: after.rows };
  const changes = isFlagging ? flag(options) : diff(options);
  await runOperator(changes, flags, views.writesRows ? [flags.output] : [], () =>
    views.write(changes, () => rowOutput(flags.output, before, flags, true)),
  );
  await views.conclude(changes.stats);
}
