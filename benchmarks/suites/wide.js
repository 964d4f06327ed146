// Every operator, format and view on a shape that nothing was tuned to. It has no peers: it is there to show gaps.
import { readFile } from 'node:fs/promises';
import { convertedPair } from '../datasets/converted.js';
import { Dataset } from '../datasets/dataset.js';
import { cachedFile, pairFiles } from '../datasets/files.js';
import { changeEvents, sideRecords } from '../datasets/truth.js';
import { commands, scratchFile } from '../harness/commands.js';
import { nodeProgram, rowdiff } from '../harness/rowdiff.js';
import { growsWithin } from '../harness/targets.js';

const KEY = 'account:number,day:date';
const STATS = scratchFile('stats.json');
const sum = (numbers) => numbers.reduce((total, number) => total + number);

function* jsonLines(records) {
  for (const record of records) yield JSON.stringify(record);
}

function* arrayLines(records) {
  let opener = '[';
  for (const line of jsonLines(records)) {
    yield opener + line;
    opener = ',';
  }
  yield ']';
}

function inputsOf(dataset, format) {
  if (format === 'csv' || format === 'ndjson') return pairFiles(dataset, 'shuffled', format);
  if (format !== 'json') return convertedPair(dataset, 'shuffled', format);
  const records = (side) => Array.from(dataset.rows(side, 'shuffled'), (row) => dataset.toObject(row));
  const lines = function* (side) {
    yield* arrayLines(records(side));
  };
  return ['before', 'after'].map((side) => cachedFile(dataset, `shuffled-${side}.json`, lines(side)));
}

const DIFF = {
  job: 'diff',
  words: (inputs, output) => ['diff', ...inputs, '-o', output],
  expected: (counts) => counts,
};
const withFlags = (job, ...flags) => ({ ...DIFF, job, words: (...files) => [...DIFF.words(...files), ...flags] });

/** `expected` gives, from the true counts, what the job's stats must hold. */
const WORK = {
  'diff of CSV': DIFF,
  'diff of CSV to NDJSON': { ...DIFF, output: 'ndjson' },
  'diff of CSV to .xlsx': { ...DIFF, output: 'xlsx' },
  'diff of gzip CSV to gzip': { ...DIFF, format: 'csv.gz', output: 'csv.gz' },
  'diff of NDJSON': { ...DIFF, format: 'ndjson', output: 'ndjson' },
  'diff of JSON': { ...DIFF, format: 'json', output: 'json' },
  'diff of Parquet': { ...DIFF, format: 'parquet' },
  'diff of .xlsx': { ...DIFF, format: 'xlsx' },
  'terminal view': { ...DIFF, job: 'view', words: (inputs) => ['diff', ...inputs, '--view'] },
  'HTML report': { ...DIFF, job: 'page', output: 'html' },
  flag: withFlags('flag', '--preset', 'hop'),
  intersect: {
    job: 'intersect',
    words: (inputs, output) => ['intersect', ...inputs, '--both', output],
    expected: ({ changed, identical }) => ({ both: changed + identical }),
  },
  'apply of events': {
    job: 'apply',
    second: (dataset) => cachedFile(dataset, 'changes.ndjson', jsonLines(changeEvents(dataset))),
    words: (inputs, output) => ['apply', ...inputs, '-o', output],
    expected: ({ added, removed, changed }) => ({ added, removed, changed }),
  },
  partition: {
    job: 'partition',
    output: 'parts',
    words: ([input], output) => ['partition', input, '--parts', '8', '-o', output],
    expected: ({ removed, changed, identical }) => ({ rows: removed + changed + identical }),
  },
  sort: { job: 'sort', words: ([input], output) => ['sort', input, '-o', output] },
};

async function contendersAt(work, rows, size) {
  const dataset = new Dataset('ledger', rows);
  const [first, second] = await inputsOf(dataset, work.format ?? 'csv');
  const inputs = [first, work.second?.(dataset) ?? second];
  const output = scratchFile(`result.${work.output ?? 'csv'}`);
  const expected = work.expected?.(dataset.counts());
  const checks = () =>
    expected
      ? { outputs: { [STATS]: [expected] }, read: statsReader(Object.keys(expected)) }
      : { outputs: { [output]: sideRecords(dataset, 'before') }, ordered: true };
  const command = rowdiff(...work.words(inputs, output), '--key', KEY, ...(expected ? ['--stats', STATS] : []));
  const library = nodeProgram('library-job.js', work.job, KEY, ...inputs, output, STATS);
  return [
    { ...command, ...checks(), name: `command, ${size}` },
    { command: library, ...checks(), name: `library, ${size}` },
  ];
}

const statsReader = (names) => async (path, emit) => {
  const stats = JSON.parse(await readFile(path, 'utf8'));
  emit(Object.fromEntries(names.map((name) => [name, name === 'rows' ? sum(stats.parts) : stats[name]])));
};

export const title = 'Every operator, format and view: 1,000 rows, a fortieth of the rows, and a quarter';

export const jobs = Object.entries(WORK).map(([name, work]) => ({
  name,
  targets: ['command', 'library'].map((way) => growsWithin(12, `${way}, large`, `${way}, ten times`)),
  measure: commands(async (rows) => {
    const contenders = [];
    for (const [size, count] of Object.entries({ small: 1000, large: rows / 40, 'ten times': rows / 4 })) {
      contenders.push(...(await contendersAt(work, Math.ceil(count), size)));
    }
    return { contenders, runs: 1 };
  }),
}));
