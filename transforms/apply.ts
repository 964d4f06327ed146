import type { Writable } from 'node:stream';
import type { ApplyStats } from '../lib/engine/apply/applier.js';
import { applyChanges } from '../lib/engine/apply/run.js';
import type { CompareOptions } from '../lib/engine/options/options.js';
import { checkOptions } from '../lib/engine/options/settings.js';
import { badOption } from '../lib/errors.js';
import { forChangesToo } from '../lib/streams/backlog.js';
import { Operator, type RowStream } from '../lib/streams/operator.js';
import type { Rows, StreamOptions } from '../lib/streams/stream-options.js';
import type { Change } from '../lib/values/change.js';
import type { Fields } from '../lib/values/fields.js';
import { type CodingOptions, checkCoding } from '../lib/values/presets.js';
import { ChangeReader } from '../lib/values/read-change.js';

/** Give it the options that the diff was made with. */
export interface ApplyOptions<Row = Fields, Rejects extends boolean = boolean>
  extends CompareOptions,
    CodingOptions,
    StreamOptions<'before' | 'changes' | 'output' | 'rejects'> {
  before?: Rows<Row>;
  /** Change events, or flagged rows. */
  changes?: Rows<Change<object> | object>;
  /** Undoes the events: the first input is then the after side, and the output is the before side. */
  reverse?: boolean;
  /** Sends changes that do not fit to the `rejects` output, in place of failing. */
  rejects?: Rejects;
}

/** An event or a flagged row that did not fit, and why. */
export type Reject = Fields & { reason: string };

export class Apply<Row = Fields, Rejects extends boolean = boolean> extends Operator<Row> {
  /** Complete once an output has ended. */
  readonly stats: ApplyStats;
  /** Says where a format could not hold the type of a value, so that the result may differ from after. */
  readonly notes: readonly string[];

  constructor(options: ApplyOptions<Row, Rejects>) {
    const settings = checkOptions(options);
    if (!settings.equalNull) {
      throw badOption(
        'apply cannot have "equalNull" false: a change could not find a row with a null key. Leave it out.',
      );
    }
    const job = {
      settings,
      stats: { added: 0, removed: 0, changed: 0, identical: 0, rejected: 0 },
      notes: [],
      reader: new ChangeReader(checkCoding(options)),
      reverse: options.reverse ?? false,
      paired: settings.duplicates === 'pair' && settings.key !== undefined,
      codec: settings.codec && forChangesToo(settings.codec),
    };
    super({
      inputs: { before: options.before, changes: options.changes },
      outputs: options.rejects ? ['output', 'rejects'] : ['output'],
      options,
      settings,
      run: (opened, outputs, scope) => applyChanges(opened, outputs, job, scope),
    });
    this.stats = job.stats;
    this.notes = job.notes;
  }

  /** The second input. */
  get changes(): Writable {
    return this.port('changes');
  }

  /** Undefined unless the `rejects` option is set. */
  get rejects(): Rejects extends true ? RowStream<Reject> : undefined {
    return this.port('rejects');
  }
}

/** Applies changes to the rows of before, and puts out those of after, in key order. */
export function apply<Row extends object = Fields, Rejects extends boolean = boolean>(
  options: ApplyOptions<Row, Rejects> = {},
): Apply<Row, Rejects> {
  return new Apply(options);
}
