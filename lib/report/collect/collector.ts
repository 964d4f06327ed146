import type { Row } from '../../batch/row.js';
import type { DiffStats } from '../../engine/comparing.js';
import type { Engine } from '../../engine/engine.js';
import type { Settings } from '../../engine/options/settings.js';
import type { Opened } from '../../engine/plan/open.js';
import type { Watcher } from '../../engine/watcher.js';
import { knownSize } from '../../engine/work.js';
import { badOption } from '../../errors.js';
import type { ComparedColumn } from '../../merge/comparer.js';
import type { Findings } from '../findings.js';
import type { ReportOptions } from '../report.js';
import { ColumnTally } from './column-tally.js';
import { countDuplicates } from './duplicates.js';
import { keyHint, spellingHints, strangersHint } from './hints.js';
import { KeySample } from './key-sample.js';
import { RowSample } from './row-sample.js';
import { suggestKeys } from './suggest-keys.js';
import { Thinning } from './thinning.js';

/** Gathers the findings of one comparison. Its memory does not grow with the number of rows. */
export class Collector implements Watcher {
  findings: Findings | undefined;
  readonly #options: Required<ReportOptions>;
  readonly #tallies = new Map<string, ColumnTally>();
  readonly #thinning: Thinning;
  #opened: readonly Opened[] = [];
  #possibleKeys: string[][] | undefined;
  /** Sorted streams may be slow or endless, so no hint is worth waiting for more of them. */
  #isLive = false;
  #engine!: Engine;
  #keys!: KeySample;
  #rows: RowSample | undefined;

  constructor(options: Required<ReportOptions>) {
    this.#options = options;
    this.#thinning = new Thinning(options.hintsOnly ? 120 : 1000);
  }

  async open(opened: readonly Opened[], { key, sorted }: Settings): Promise<void> {
    if (this.#opened.length > 0) throw badOption('this "report" has been used. Give each diff a new one.');
    this.#opened = opened;
    this.#isLive = sorted && knownSize({ inputs: opened.map(({ input }) => input) }) === undefined;
    if (!key && !this.#isLive) this.#possibleKeys = await suggestKeys(opened);
  }

  start(engine: Engine): void {
    const { rows, include, hintsOnly } = this.#options;
    this.#engine = engine;
    this.#keys = new KeySample(engine);
    if (!hintsOnly && rows > 0) this.#rows = new RowSample(engine, this.#opened[1].names, rows, include);
  }

  unmatched(side: 0 | 1, row: Row): void {
    this.#keys.see(side, row);
    this.#rows?.unmatched(side, row);
  }

  changed(left: Row, right: Row, columns: readonly ComparedColumn[], count: number): void {
    for (let index = 0; index < count; index++) {
      const column = columns[index];
      (this.#tallies.get(column.name) ?? this.#addTally(column)).see(column, left, right);
    }
    this.#rows?.changed(left, right, columns, count);
  }

  #addTally(column: ComparedColumn): ColumnTally {
    const tally = new ColumnTally(column, this.#engine.sides, this.#thinning, this.#options.hintsOnly);
    this.#tallies.set(column.name, tally);
    return tally;
  }

  finish(stats: DiffStats): void {
    const { sides, settings } = this.#engine;
    const hasKey = settings.key !== undefined;
    const columns = [...this.#tallies.values()]
      .map((tally) => tally.conclude())
      .sort((a, b) => b.findings.changed - a.findings.changed);
    const keys = this.#keys.diagnose();
    const hints = [
      this.#possibleKeys && keyHint(stats, this.#possibleKeys),
      ...spellingHints(keys, columns, hasKey),
      hasKey && keys.length === 0 ? strangersHint(stats, this.#keys.examples) : undefined,
    ];
    this.findings = {
      inputs: sides.map(({ place }) => place.file ?? String(place.side)),
      key: sides[0].key.fields.map(({ name }) => name),
      hasKey,
      stats,
      columns: this.#options.hintsOnly ? [] : columns.map(({ findings }) => findings),
      hints: hints.filter((hint) => hint !== undefined),
      rows: this.#rows?.rows ?? [],
    };
  }

  async explain(error: unknown): Promise<unknown> {
    return this.#isLive ? error : countDuplicates(error, this.#engine);
  }
}
