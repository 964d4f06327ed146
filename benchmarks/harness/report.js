import { availableParallelism, cpus, release, totalmem, type } from 'node:os';
import { DEFAULT_RUNS } from './commands.js';
import { OURS } from './targets.js';
import { versions } from './versions.js';

const threeDigits = (number) => (number >= 100 ? number.toFixed(0) : number.toPrecision(3));

export function describeRun({ rows, runs }) {
  const memory = Math.round(totalmem() / 2 ** 30);
  const repeats =
    runs ?? `${DEFAULT_RUNS}, but more for 1,000 rows and one for other shapes, one key, sync and the wide table`;
  return [
    '# Benchmarks',
    '',
    `- Hardware: ${cpus()[0]?.model}, ${availableParallelism()} cores, ${memory} GB, ${type()} ${release()}.`,
    `- Versions: ${versions().join(', ')}.`,
    `- Rows a side in the standard pair: ${rows.toLocaleString('en-US')}. Runs: ${repeats}; the slowest peers run once.`,
    "- Cells hold the median wall time and peak resident memory. The ratio is the fastest peer's time over rowdiff's.",
  ].join('\n');
}

/** One Markdown table: a row for each job, and a column for each contender. Columns that would be empty are left out. */
export function renderSuite(title, jobs) {
  const names = new Set(jobs.flatMap((job) => job.results.map((result) => result.name)));
  const columns = [
    ['Job', (job) => job.name],
    ...[...names].map((name) => [name, (job) => renderResult(byName(job)[name])]),
    ['Ratio', renderRatio],
    ['Target', (job) => (job.targets ?? []).map((target) => target.text).join('; ')],
    ['Result', (job) => (job.targets ?? []).map((target) => renderVerdict(target, byName(job))).join('; ')],
  ].filter(([, render]) => jobs.some(render));
  const rows = [
    columns.map(([heading]) => heading),
    columns.map(() => '---'),
    ...jobs.map((job) => columns.map(([, render]) => render(job))),
  ];
  return [`## ${title}`, '', ...rows.map((cells) => `| ${cells.join(' | ')} |`)].join('\n');
}

const byName = (job) => Object.fromEntries(job.results.map((result) => [result.name, result]));

function renderResult(result) {
  if (!result) return '';
  if (result.error) return '**failed**';
  return `${threeDigits(result.seconds)} s${result.peak ? `, ${result.peak.toFixed(0)} MB` : ''}`;
}

/** A contender whose name begins with ours is rowdiff under other conditions, and no peer. */
function renderRatio(job) {
  const ours = byName(job)[OURS]?.seconds;
  const peers = job.results.filter(({ name, error }) => !error && !name.startsWith(OURS));
  return ours && peers.length > 0 ? `${threeDigits(Math.min(...peers.map((peer) => peer.seconds)) / ours)}x` : '';
}

function renderVerdict(target, results) {
  const figure = target.figure(results);
  if (Number.isNaN(figure)) return 'not measured';
  return `${target.met(figure) ? 'met' : '**missed**'} (${threeDigits(figure)}${target.unit})`;
}
