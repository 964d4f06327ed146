import type { Readable, Writable } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import type { DiffStats } from '../lib/engine/comparing.js';
import { listOf } from '../lib/engine/options/option-checks.js';
import { oneOf, quote } from '../lib/errors.js';
import { DIFFERENCES, describeOneSided, type Findings } from '../lib/report/findings.js';
import { Report } from '../lib/report/report.js';
import { CHANGE_TYPES } from '../lib/values/change.js';
import { type Flags, list } from './flags.js';
import { describeCounts, withFile } from './run.js';

const FAILURES = [...DIFFERENCES, 'columns'] as const;
/** More rows of one type than any screen holds. */
const SCREEN_ROWS = 200;

export function addViewFlags(command: Command): Command {
  return command
    .optionsGroup('Viewing (-o report.html writes a page):')
    .option('--view', 'show counts, columns and the first rows (the default in a terminal)')
    .addOption(new Option('--summary', 'show only counts and columns').conflicts('view'))
    .addOption(new Option('-q, --quiet', 'print nothing but errors').conflicts(['view', 'summary']))
    .option('--fail-on <types>', `exit 1 only for these: ${FAILURES.join(', ')}`, (text, earlier?: string[]) =>
      list(text, earlier).map((type) => oneOf('An item of --fail-on', type, FAILURES)),
    );
}

/** Decides what a diff puts out: its rows, a page, a view, the plain summary, or several of these. */
export class Views {
  /** To be given to the operator, over the user's own. */
  readonly options: { report?: Report; include?: [] };
  readonly #flags: Flags;
  readonly #page: string | undefined;
  readonly #mode: 'view' | 'summary' | 'plain' | 'quiet';
  readonly writesRows: boolean;

  /** `wantsRows` is for flags that shape rows, which a terminal then gets in place of the view. */
  constructor(flags: Flags, wantsRows: boolean) {
    const { output, limit } = flags;
    const include = flags.include && listOf('include', flags.include, CHANGE_TYPES);
    const page = /\.html?$/i.test(output ?? '') ? output : undefined;
    const mode = modeOf(flags, wantsRows || include?.includes('identical'));
    const rows = page ? limit : mode === 'view' ? (limit ?? SCREEN_ROWS) : 0;
    const isShown = page !== undefined || mode === 'view' || mode === 'summary';
    const report = isShown || mode === 'plain' ? new Report({ rows, include, hintsOnly: !isShown }) : undefined;
    this.#flags = flags;
    this.#page = page;
    this.#mode = mode;
    this.writesRows = output === undefined ? mode === 'plain' : !page;
    this.options = this.writesRows ? { report } : { report, include: [] };
  }

  /** Runs the operator to its end, and writes the rows or the page. */
  async write(changes: Readable, rowOutput: () => Writable): Promise<void> {
    if (this.writesRows) return pipeline(changes, rowOutput());
    const drain = () => finished(changes.resume());
    if (this.#page === undefined) return drain();
    return withFile(this.#page, () => drain().then(() => (this.options.report as Report).toHtml()));
  }

  /** Prints the view or the summary, and sets the exit code. */
  async conclude(stats: DiffStats): Promise<void> {
    const { report } = this.options;
    const { failOn = FAILURES, output, limit } = this.#flags;
    const counts = { ...stats, columns: stats.onlyBefore.length + stats.onlyAfter.length };
    process.exitCode = failOn.some((type: (typeof FAILURES)[number]) => counts[type] > 0) ? 1 : 0;
    if (!report || this.#mode === 'quiet') return;
    if (this.#mode === 'plain') return void process.stderr.write(plainSummary(report.findings));
    const screen = output === '-' ? process.stderr : process.stdout;
    const rows = this.#mode === 'summary' ? 0 : limit;
    // The command and the next prompt take a line each.
    const height = rows === undefined && screen.rows ? screen.rows - 2 : undefined;
    const width = screen.columns || Number(process.env.COLUMNS) || undefined;
    screen.write(await report.toText({ width, height, rows, color: wantsColor(screen) }));
  }
}

/** The few plain lines that go to stderr beside the data. */
function plainSummary({ stats, hints }: Findings): string {
  const { added, removed, changed, identical } = stats;
  const notes = hints.map(({ text, flags }) => (flags ? `${text}\n  ${flags}` : text));
  const counts = describeCounts({ added, removed, changed, identical });
  return [counts, ...describeOneSided(stats, quote), ...notes, ''].join('\n');
}

function modeOf({ quiet, summary, view, output }: Flags, wantsRows: boolean) {
  if (quiet || summary || view) return quiet ? 'quiet' : summary ? 'summary' : 'view';
  if (!process.stdout.isTTY || output === '-') return 'plain';
  return output !== undefined ? 'summary' : wantsRows ? 'plain' : 'view';
}

function wantsColor({ isTTY }: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : isTTY === true && TERM !== 'dumb');
}
