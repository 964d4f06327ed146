import { EventEmitter } from 'node:events';
import { type Command, InvalidArgumentError } from 'commander';
import { isDatabase } from '../lib/db/url.js';
import type { PlannedChange, SyncStats } from '../lib/db/write/change-set.js';
import { printable } from '../lib/errors.js';
import { describeKey, describeValue } from '../lib/keys/key.js';
import type { Progress } from '../lib/progress.js';
import { addExamples, addKeyFlags, addResourceFlags, type Flags, list, pairs, STATS_FLAG } from './flags.js';
import { addReadFlags, inputArguments, operatorOptions } from './inputs.js';
import { refuseOverwrite } from './outputs.js';
import { describeCounts, runOperator } from './run.js';

const VERBS = { removed: 'delete', changed: 'update', added: 'insert' } as const;

export function addSync(program: Command): void {
  const command = program
    .command('sync')
    .summary('make a database table equal to a source')
    .description('Insert, update and delete, in one transaction, until a table equals its source.')
    .argument('<source>', 'a file, - for standard input, or a database URL with --source-table or --query')
    .argument('<target>', 'postgres://USER@HOST/DATABASE, mysql://USER@HOST/DATABASE or sqlite:FILE')
    .optionsGroup('Writing:')
    .requiredOption('--table <name>', 'the table to write, whose primary key is the default key')
    .option('--map <source=column>', 'write a column of the source to one of another name', pairs('='))
    .option('--where <sql>', 'the slice of the table that the source stands for')
    .option('--set <column=value>', 'set on every written row', assignment)
    .option('--only <types>', 'which of added, changed and removed to write', list)
    .option('--soft-delete <column=value>', 'mark rows in place of deleting them', assignment)
    .option('--max-deletes <count or percent>', 'refuse to delete more (default: 50%)')
    .option('--round', "round a value to its column's scale")
    .option('--dry-run', 'show the plan, and write nothing')
    .option(...STATS_FLAG)
    .action(run);
  addKeyFlags(command)
    .option('--duplicates <policy>', 'when a key repeats in the source: error (default), first or last')
    .optionsGroup('Comparing:')
    .option('--compare <columns>', 'compare only these', list)
    .option('--ignore <columns>', 'do not compare these, and leave out those that the table lacks', list)
    .option('--tolerance <column:amount>', 'numbers this close are equal', pairs(':'));
  addReadFlags(command, ['source']);
  addResourceFlags(command);
  addExamples(
    command,
    'sales.csv sqlite:shop.db --table sales --dry-run',
    `eu.csv postgres://etl@db/shop --table reports.sales --where "region = 'EU'" --set region=EU`,
    'mysql://etl@erp/erp postgres://etl@db/shop --source-table products --table products --soft-delete deleted=true',
  );
}

/** Reads `column=value`, where the value may hold anything. The flag may be repeated. */
function assignment(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('Write it as COLUMN=VALUE.');
  return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) };
}

async function run(path: string, target: string, flags: Flags): Promise<void> {
  const { sync } = await import('../transforms/sync.js');
  // A source that is a database and is told nothing else has a table of the same name.
  const table = isDatabase(path) && flags.query === undefined ? flags.table : undefined;
  const [source] = inputArguments({ source: path }, { ...flags, table });
  refuseOverwrite([flags.stats], [source, { path: target }]);
  // `sync` is a promise, so this stands in for its operator.
  const job = Object.assign(new EventEmitter(), { stats: {} as SyncStats });
  const onProgress = (progress: Progress) => job.emit('progress', progress);
  await runOperator(job, flags, [], async () => {
    job.stats = await sync({ ...operatorOptions(flags), source: source.rows, target, table: flags.table, onProgress });
  });
  const { added, removed, changed, identical, skipped, plan } = job.stats;
  if (plan) process.stdout.write(describePlan(job.stats, plan));
  const counts = describeCounts({ added, removed, changed, identical, ...(skipped > 0 && { skipped }) });
  process.stderr.write(`${counts}${plan ? ' (dry run: nothing was written)' : ''}\n`);
}

function describePlan(stats: SyncStats, plan: PlannedChange[]): string {
  const lines = Object.entries(VERBS).flatMap(([type, verb]) => {
    const shown = plan.filter((change) => change.type === type);
    const rest = stats[type as keyof typeof VERBS] - shown.length;
    return [...shown.map(describeChange), ...(rest > 0 ? [`${rest} more`] : [])].map((text) => `${verb} ${text}`);
  });
  return lines.map((line) => `${printable(line)}\n`).join('');
}

function describeChange({ key, columns = {} }: PlannedChange): string {
  const edits = Object.entries(columns).map(
    ([name, { before, after }]) => `${name} ${describeValue(before)} -> ${describeValue(after)}`,
  );
  return `${describeKey(key)}${edits.length > 0 ? `: ${edits.join(', ')}` : ''}`;
}
