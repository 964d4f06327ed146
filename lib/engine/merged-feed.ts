import { Page, type Span } from '../batch/page.js';
import { RecordCursor } from '../batch/records.js';
import { END, ROW, type Step, WAIT } from '../batch/row.js';
import type { Run } from '../sort/run.js';
import type { RunTask } from './pool.js';
import type { Feed, Work } from './work.js';

const PAGES_AHEAD = 3;

/** The records of one input's runs in key order, which another thread merges a few pages ahead. */
export class MergedFeed extends RecordCursor implements Feed {
  starved = false;
  readonly #work: Work;
  readonly #side: number;
  readonly #run: RunTask;
  readonly #started: Promise<void>;
  readonly #ordered: Promise<Span>[] = [];
  #arrived: Span | undefined;
  #current: Span | undefined;

  /** `run` must give every task to the same thread. */
  constructor(work: Work, side: number, runs: Run[], run: RunTask) {
    super();
    this.#work = work;
    this.#side = side;
    this.#run = run;
    this.#started = run('openRuns', side, runs, work.store.file);
    while (this.#ordered.length < PAGES_AHEAD) this.#order(Page.allocate(work.settings.batchSize).span());
  }

  async refill(): Promise<void> {
    await this.#started;
    this.#arrived = await this.#ordered.shift();
    this.starved = false;
  }

  protected turnPage(): Step {
    const records = this.#arrived;
    if (records?.length === 0) return END;
    if (this.#current) this.#order(this.#current);
    this.#current = records;
    this.#arrived = undefined;
    this.starved = !records;
    if (!records) return WAIT;
    this.#work.scope.meter.add(records.length);
    this.open(new Page(records), 0, records.length, 0);
    return ROW;
  }

  #order({ buffer }: Span): void {
    this.#ordered.push(this.#run('mergeRuns', this.#side, { buffer, length: 0 }, this.#work.settings.batchSize / 2));
  }
}
