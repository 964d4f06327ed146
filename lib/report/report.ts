import type { Watcher } from '../engine/watcher.js';
import { badOption, quote } from '../errors.js';
import type { ChangeType } from '../values/change.js';
import { Collector } from './collect/collector.js';
import { DIFFERENCES, type Findings } from './findings.js';
import type { TextOptions } from './text/view.js';

export interface ReportOptions {
  /** How many rows of each type to keep. Default 1,000. */
  rows?: number;
  /** The types of row to keep. All are counted. */
  include?: readonly ChangeType[];
  /** Gathers only the counts and the hints, which costs next to nothing. */
  hintsOnly?: boolean;
}

/** Give it to one `diff` as the `report` option. Once that has ended, it shows what was found. */
export class Report {
  readonly #collector: Collector;

  constructor({ rows = 1000, include = DIFFERENCES, hintsOnly = false }: ReportOptions = {}) {
    if (!Number.isInteger(rows) || rows < 0) {
      throw badOption(`the number of rows cannot be ${quote(rows)}. Give a whole number.`);
    }
    this.#collector = new Collector({ rows, include, hintsOnly });
  }

  /** What the engine feeds. */
  get watcher(): Watcher {
    return this.#collector;
  }

  get findings(): Findings {
    const { findings } = this.#collector;
    if (findings) return findings;
    throw badOption('the report is not complete. Give it to diff as "report", and read that to its end first.');
  }

  /** The view for a terminal. */
  async toText(options: TextOptions = {}): Promise<string> {
    return (await import('./text/view.js')).textView(this.findings, options);
  }

  /** One page that needs no other file. */
  async toHtml(): Promise<string> {
    return (await import('./html/page.js')).htmlPage(this.findings);
  }
}
