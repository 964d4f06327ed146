import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { INTERSECT_OUTPUTS, type IntersectOutput } from '../lib/engine/intersecting.js';
import { mergeRows } from '../lib/engine/output/merge-rows.js';
import { badOption, causeOf, quote } from '../lib/errors.js';
import { intersect, type PairTransform } from '../transforms/intersect.js';
import { addExamples, addMatchFlags, addResourceFlags, EQUAL_NULL_FLAG, type Flags, STATS_FLAG } from './flags.js';
import { addReadFlags, INPUT_HELP, inputArguments, operatorOptions } from './inputs.js';
import { refuseOverwrite, rowOutput } from './outputs.js';
import { allPipelines, describeCounts, runOperator } from './run.js';

export function addIntersect(program: Command): void {
  const command = program
    .command('intersect')
    .summary('split two inputs into matched and unmatched rows')
    .description('Split two inputs by key into matched pairs, rows only in A and rows only in B.')
    .argument('<a>', INPUT_HELP)
    .argument('<b>', 'likewise')
    .optionsGroup('Output (a file, or - for standard output):')
    .option('--both <file>', 'the matched pairs (default, if no output is named: standard output)')
    .option('--only-a <file>', 'the rows of A that have no match')
    .option('--only-b <file>', 'the rows of B that have no match')
    .option('--transform <file>', 'a module whose default export makes the row for a pair (default: merge the two)')
    .option(...STATS_FLAG)
    .action(run);
  addMatchFlags(command, 'cross (default), error, first, last or pair').option(...EQUAL_NULL_FLAG);
  addReadFlags(command, ['a', 'b']);
  addResourceFlags(command);
  addExamples(
    command,
    'customers.csv orders.csv --key id=customer_id --both matched.csv --only-a idle.csv --only-b orphans.csv',
    'a.csv b.ndjson --key sku --duplicates first --transform pair.mjs',
  );
}

async function run(aPath: string, bPath: string, flags: Flags): Promise<void> {
  const inputs = inputArguments({ a: aPath, b: bPath }, flags);
  const [a, b] = inputs;
  const named = INTERSECT_OUTPUTS.filter((name) => flags[name] !== undefined);
  const outputs = named.length > 0 ? named : (['both'] as const);
  const paths = outputs.map((name) => flags[name]);
  refuseOverwrite([...paths, flags.stats], flags.transform ? [...inputs, { path: flags.transform }] : inputs);
  const transform = flags.transform === undefined ? mergeRows : await loadTransform(flags.transform);
  const operator = intersect({ ...operatorOptions(flags), a: a.rows, b: b.rows, outputs, transform });
  const { stats } = operator;
  const writerOf = (name: IntersectOutput) => {
    if (name === 'onlyA') return rowOutput(flags.onlyA, a, flags);
    // Names that b brings are not to be lost because a has none.
    const like = { ...a, options: { ...a.options, header: a.options.header || b.options.header } };
    return rowOutput(flags[name], like, flags, b.options.format !== 'lines' || flags.transform !== undefined);
  };
  await runOperator(operator, flags, paths, () =>
    allPipelines(outputs.map((name) => [operator[name], writerOf(name)])),
  );
  process.stderr.write(
    `${describeCounts({ matched: stats.both, 'only in a': stats.onlyA, 'only in b': stats.onlyB })}\n`,
  );
}

async function loadTransform(path: string): Promise<PairTransform> {
  const cure = 'Give a module such as: export default (a, b) => ({ ...b, ...a });';
  const module = await import(pathToFileURL(path).href).catch((error) => {
    throw badOption(`the transform ${quote(path)} cannot be loaded: ${causeOf(error)}. ${cure}`);
  });
  if (typeof module.default === 'function') return module.default;
  throw badOption(`the default export of ${quote(path)} is not a function. ${cure}`);
}
