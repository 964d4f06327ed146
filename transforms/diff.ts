import type { Writable } from 'node:stream';
import { type ChangeHandler, compareInputs, type DiffStats, emptyStats } from '../lib/engine/comparing.js';
import { Engine } from '../lib/engine/engine.js';
import { listOf, positiveInteger } from '../lib/engine/options/option-checks.js';
import type { CompareOptions } from '../lib/engine/options/options.js';
import { checkOptions } from '../lib/engine/options/settings.js';
import { eventHandler } from '../lib/engine/output/events.js';
import { FlatRows, type FlatShape } from '../lib/engine/output/flat-rows.js';
import type { Output } from '../lib/engine/output/output.js';
import { highlighting } from '../lib/report/workbook.js';
import { Operator } from '../lib/streams/operator.js';
import type { Rows, StreamOptions } from '../lib/streams/stream-options.js';
import { CHANGE_TYPES, type Change, type ChangeType } from '../lib/values/change.js';
import type { Fields } from '../lib/values/fields.js';
import { checkCoding } from '../lib/values/presets.js';

export interface DiffOptions<Before = Fields, After = Before>
  extends CompareOptions,
    StreamOptions<'before' | 'after' | 'output'> {
  before?: Rows<Before>;
  after?: Rows<After>;
  /** The types of change to put out. By default all but `identical`. All are counted. */
  include?: readonly ChangeType[];
  /** The most rows to put out. The inputs are still read to their ends, and all is counted. */
  limit?: number;
}

/** What `diff` and `flag` share: they differ in what they make of a change. */
export class Comparing<Row> extends Operator<Row> {
  /** Complete once the output has ended. */
  readonly stats: DiffStats;

  /** `shapeFor` gives the shape of flat rows, or undefined for events. */
  constructor(
    options: DiffOptions<unknown>,
    keepsIdentical: boolean,
    shapeFor: (output: Output) => FlatShape | undefined,
  ) {
    const stats = emptyStats();
    const usual = CHANGE_TYPES.filter((type) => keepsIdentical || type !== 'identical');
    const include = listOf('include', options.include ?? usual, CHANGE_TYPES);
    const limited = limiter(options.limit);
    const settings = { ...checkOptions(options), dropsIdentical: !include.includes('identical') };
    super({
      inputs: { before: options.before, after: options.after },
      outputs: ['output'],
      options,
      settings,
      async run(opened, [output], scope) {
        const engine = new Engine(opened, settings, [output], scope);
        await engine.start();
        const shape = shapeFor(output);
        const flat = shape && new FlatRows(engine, output, shape);
        const handlerOf = (type: ChangeType) =>
          limited(flat ? highlighting(engine, output, type, flat.handler(type)) : eventHandler(engine, output, type));
        flat?.declare(engine.knowsColumns);
        await compareInputs(engine, stats, Object.fromEntries(include.map((type) => [type, handlerOf(type)])));
        flat?.declare(true);
      },
    });
    this.stats = stats;
  }

  /** The second input. */
  get after(): Writable {
    return this.port('after');
  }
}

export type Diff<Before = Fields, After = Before> = Comparing<Change<Before, After>>;

/** Returns what makes handlers share one allowance of rows. */
function limiter(limit: number | undefined): (handler: ChangeHandler) => ChangeHandler {
  if (limit === undefined) return (handler) => handler;
  let left = limit === 0 ? 0 : positiveInteger('limit', limit);
  return (handler) => (before, after, occurrence, columns) => {
    if (left-- > 0) handler(before, after, occurrence, columns);
  };
}

/** Compares two inputs by key, and puts out what was added, removed and changed, in key order. */
export function diff<Before extends object = Fields, After extends object = Before>(
  options: DiffOptions<Before, After> = {},
): Diff<Before, After> {
  return new Comparing(options, false, ({ encoder }) => (encoder?.tabular ? checkCoding({}) : undefined));
}
