import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { sort } from '../transforms/sort.js';
import { addExamples, addKeyFlags, addResourceFlags, type Flags } from './flags.js';
import { addReadFlags, INPUT_HELP, inputArguments, operatorOptions } from './inputs.js';
import { rowOutput } from './outputs.js';
import { runOperator } from './run.js';

export function addSort(program: Command): void {
  const command = program
    .command('sort')
    .summary('put rows in key order')
    .description('Put rows in key order, within a memory budget. Rows with equal keys keep their order.')
    .argument('<input>', INPUT_HELP)
    .option('-o, --output <file>', 'where the rows go, which may be the input (default: standard output)')
    .action(run);
  addKeyFlags(command).option('--duplicates <policy>', 'when a key repeats: error, first or last (default: keep all)');
  addReadFlags(command);
  addResourceFlags(command);
  addExamples(
    command,
    'orders.csv --key id:number -o orders.csv',
    'events.ndjson --key day:date:desc,user --memory 64MB',
  );
}

async function run(path: string, flags: Flags): Promise<void> {
  const [input] = inputArguments({ input: path }, flags);
  const rows = sort({ ...operatorOptions(flags), input: input.rows });
  await runOperator(rows, flags, [flags.output], () => pipeline(rows, rowOutput(flags.output, input, flags)));
}
