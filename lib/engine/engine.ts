import { type Cursor, END, ROW, type Step, WAIT } from '../batch/row.js';
import { ignoreOneSided } from '../merge/columns.js';
import { Merge, type Visitor } from '../merge/merge.js';
import { OrderedCursor } from '../merge/ordered-cursor.js';
import { Side } from '../merge/side.js';
import type { Scope } from '../scope.js';
import { RunCursor, RunWriter } from '../sort/run.js';
import { Store } from '../spill/store.js';
import { SpillingGroup } from './group.js';
import type { Settings } from './options/settings.js';
import type { Pace } from './output/output.js';
import { rowPacker } from './packer.js';
import type { Opened } from './plan/open.js';
import { makePlan, type Plan } from './plan/plan.js';
import { checkNamedColumns } from './plan/rule-plan.js';
import { Pool } from './pool.js';
import { streamInputs } from './sorted-inputs.js';
import { sortInputs } from './unsorted-inputs.js';
import { type Feed, knownSize, sizeOf, type Work } from './work.js';

const STEPS_PER_SLICE = 512;

/** Brings an operator's inputs into key order, and runs its steps as fast as its outputs allow. */
export class Engine {
  readonly plan: Plan;
  readonly sides: Side[];
  /** For each input, its rows in key order. Set by `start`. */
  cursors: OrderedCursor[] = [];
  /** Each side's columns that are known before the first row goes out, however it is chunked. Set by `start`. */
  firstColumns: readonly (readonly string[])[];
  readonly #work: Work;
  readonly #outputs: readonly Pace[];
  /** The cursors that may have to wait. */
  #feeds: Feed[] = [];
  #hasReadAll = false;

  constructor(
    opened: readonly Opened[],
    settings: Settings,
    outputs: readonly Pace[],
    scope: Scope,
    plan = makePlan(opened, settings),
  ) {
    const inputs = opened.map(({ input }) => input);
    const room = settings.memory / 3;
    // Memory that cannot hold all of it is better left to the system's file cache, but for a little:
    // often all that a sieve keeps.
    const store = new Store((knownSize({ inputs }) ?? Infinity) > room ? room / 5 : room, settings.tempDir);
    scope.defer(() => store.discard());
    const pool = new Pool(plan, settings);
    scope.defer(() => pool.close());
    for (const input of inputs) pool.expect(sizeOf(input) ?? 0);
    this.plan = plan;
    this.firstColumns = opened.map(({ names }) => names);
    this.sides = plan.sides.map((side) => new Side(side, settings.codec));
    this.#work = { settings, plan, inputs, sides: this.sides, pool, store, scope, dropped: 0 };
    this.#outputs = outputs;
  }

  get settings(): Settings {
    return this.#work.settings;
  }

  /** Identical pairs that were counted and dropped before the merge. */
  get dropped(): number {
    return this.#work.dropped;
  }

  /** Each side's columns so far. All of them once `knowsColumns` is true. */
  get columns(): string[][] {
    return this.sides.map(({ seen }) => [...seen]);
  }

  get knowsColumns(): boolean {
    return this.#hasReadAll || this.sides.every(({ columns }) => columns);
  }

  /** Reads unsorted inputs to their ends. Under `needsColumns`, also sorted ones whose columns are not yet known. */
  async start(needsColumns = this.#work.settings.sharedColumns): Promise<void> {
    const work = this.#work;
    const { sorted, sharedColumns, duplicates } = work.settings;
    let cursors: Cursor[] = sorted ? streamInputs(work) : await sortInputs(work);
    this.#feeds = cursors.filter((cursor): cursor is Feed => 'refill' in cursor);
    this.#hasReadAll = !sorted;
    if (needsColumns && !this.knowsColumns) cursors = await this.#holdFeeds();
    if (this.knowsColumns) {
      this.#checkColumns();
      this.firstColumns = this.columns;
    }
    if (sharedColumns) ignoreOneSided(this.plan.comparison, this.columns[0], this.columns[1]);
    this.cursors = cursors.map((cursor, side) => new OrderedCursor(cursor, this.sides[side], duplicates));
  }

  /** In place of `start`: for each input, its rows in the order in which they come. */
  stream(): Cursor[] {
    this.#feeds = streamInputs(this.#work);
    return this.#feeds;
  }

  /** Merges two inputs. */
  merge(visitor: Visitor): Promise<void> {
    const group = this.#work.settings.duplicates === 'cross' ? new SpillingGroup(this.#work) : undefined;
    const merge = new Merge(this.cursors[0], this.cursors[1], visitor, group);
    return this.drive(() => merge.step());
  }

  /** Calls `step` until it returns END. A step puts out at most one row on each output. */
  async drive(step: () => Step): Promise<void> {
    await this.#drive(step);
    this.#checkColumns();
  }

  async #drive(step: () => Step): Promise<void> {
    for (let status: Step = ROW; status !== END; ) {
      status = this.#slice(step);
      for (const output of this.#outputs) {
        const settling = output.settle();
        if (settling) await settling;
      }
      if (status === WAIT) await this.#feeds.find(({ starved }) => starved)?.refill();
      await this.#work.scope.breathe();
    }
  }

  #slice(step: () => Step): Step {
    const outputs = this.#outputs;
    for (let count = 0; count < STEPS_PER_SLICE; count++) {
      const status = step();
      if (status !== ROW) return status;
      for (let index = 0; index < outputs.length; index++) if (outputs[index].isFull) return ROW;
    }
    return ROW;
  }

  /** Which columns two inputs share is known only at their ends, so their rows wait on disk until then. */
  async #holdFeeds(): Promise<Cursor[]> {
    const { store, settings } = this.#work;
    const held: Cursor[] = [];
    for (const [side, feed] of this.#feeds.entries()) {
      const writer = new RunWriter(store, settings.batchSize);
      const packRow = rowPacker(this.sides[side], settings.codec);
      await this.#drive(() => {
        const status = feed.advance();
        if (status === ROW) writer.add(packRow(feed.row));
        return status;
      });
      held.push(new RunCursor(writer.finish(), store));
    }
    this.#feeds = [];
    this.#hasReadAll = true;
    return held;
  }

  #checkColumns(): void {
    checkNamedColumns(this.#work.settings, this.plan.comparison.naming, this.columns);
  }
}
