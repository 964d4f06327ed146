import type { Writable } from 'node:stream';
import { type ChangeHandler, compareInputs, type DiffStats, emptyStats } from '../lib/engine/comparing.js';
import { Engine } from '../lib/engine/engine.js';
import { FlatRows } from '../lib/engine/flat-rows.js';
import type { CompareOptions } from '../lib/engine/options.js';
import type { Output } from '../lib/engine/output.js';
import { checkOptions, nameList } from '../lib/engine/settings.js';
import { oneOf } from '../lib/errors.js';
import { Operator } from '../lib/streams/operator.js';
import type { Rows, StreamOptions } from '../lib/streams/stream-options.js';
import { CHANGE_COLUMN, CHANGE_TYPES, type Change, type ChangeType } from '../lib/values/change.js';
import type { Fields } from '../lib/values/fields.js';

export interface DiffOptions<Before = Fields, After = Before>
  extends CompareOptions,
    StreamOptions<'before' | 'after' | 'output'> {
  before?: Rows<Before>;
  after?: Rows<After>;
  /** The types of change to put out. By default all but `identical`. All are counted. */
  include?: readonly ChangeType[];
}

const CODES = { added: 'added', removed: 'removed', changed: 'changed', identical: 'identical' };

export class Diff<Before = Fields, After = Before> extends Operator<Change<Before, After>> {
  /** Complete once the output has ended. */
  readonly stats: DiffStats;

  constructor(options: DiffOptions<Before, After>) {
    const stats = emptyStats();
    const include = nameList('include', options.include ?? ['added', 'removed', 'changed']).map((type) =>
      oneOf('An item of "include"', type, CHANGE_TYPES),
    );
    const settings = {
      ...checkOptions(options, ['error', 'first', 'last', 'pair']),
      dropsIdentical: !include.includes('identical'),
    };
    super({
      inputs: { before: options.before, after: options.after },
      outputs: ['output'],
      options,
      settings,
      async run(opened, [output], scope) {
        const engine = new Engine(opened, settings, [output], scope);
        await engine.start();
        const flat = output.encoder?.tabular
          ? new FlatRows(engine, output, { column: CHANGE_COLUMN, codeFirst: true, codes: CODES })
          : undefined;
        const handlerOf = (type: ChangeType) =>
          flat?.handler(type) ?? eventHandler(engine, output, type, settings.duplicates === 'pair');
        flat?.declare();
        await compareInputs(engine, stats, Object.fromEntries(include.map((type) => [type, handlerOf(type)])));
        flat?.declare();
      },
    });
    this.stats = stats;
  }

  /** The second input. */
  get after(): Writable {
    return this.port('after');
  }
}

function eventHandler({ sides }: Engine, output: Output, type: ChangeType, counts: boolean): ChangeHandler {
  return (before, after, occurrence, columns) => {
    const change: Fields = { type, key: before ? sides[0].keyOf(before) : after && sides[1].keyOf(after) };
    if (counts) change.occurrence = occurrence;
    if (before) change.before = sides[0].decode(before);
    if (after) change.after = sides[1].decode(after);
    if (type === 'changed') change.columns = columns();
    output.push(change);
  };
}

/** Compares two inputs by key, and puts out what was added, removed and changed, in key order. */
export function diff<Before extends object = Fields, After extends object = Before>(
  options: DiffOptions<Before, After> = {},
): Diff<Before, After> {
  return new Diff(options);
}
