import { Writable } from 'node:stream';
import { positiveInteger, requireKey } from '../lib/engine/options/option-checks.js';
import type { EngineOptions } from '../lib/engine/options/options.js';
import { checkOptions } from '../lib/engine/options/settings.js';
import { partitionInput } from '../lib/engine/partitioning.js';
import { RowdiffError } from '../lib/errors.js';
import type { KeySpec } from '../lib/keys/spec.js';
import { Hub } from '../lib/streams/hub.js';
import type { RowStream } from '../lib/streams/operator.js';
import type { StreamOptions } from '../lib/streams/stream-options.js';
import type { Fields } from '../lib/values/fields.js';

const MAX_PARTS = 1024;

/** Its ports are `input`, and `part0`, `part1`, ... */
export interface PartitionOptions extends Omit<EngineOptions, 'sorted' | 'shortcuts'>, StreamOptions {
  key: KeySpec;
  /** How many slices to make. */
  parts: number;
}

export class Partition<Row = Fields> extends Writable {
  /** The slices. Each has its rows in input order. */
  readonly parts: RowStream<Row>[];
  /** The rows in each slice. Complete once one has ended. */
  readonly stats: { parts: number[] };

  constructor(options: PartitionOptions) {
    requireKey('partition', options);
    if (positiveInteger('parts', options.parts) > MAX_PARTS) {
      const problem = `there can be at most ${MAX_PARTS} "parts". Make fewer: a slice need not fit in memory.`;
      throw new RowdiffError('OVER_LIMIT', problem);
    }
    const settings = checkOptions(options, ['pair']);
    const counts = new Array<number>(options.parts).fill(0);
    const names = counts.map((_, index) => `part${index}`);
    const hub = new Hub({
      inputs: { input: undefined },
      outputs: names,
      options,
      settings,
      run: ([opened], outputs, scope) => partitionInput(opened, outputs, settings, counts, scope),
    });
    const [inlet] = hub.inlets;
    super(hub.writableOptions(inlet));
    const streams = hub.connect(this, { inlet });
    this.parts = names.map((name) => streams.get(name) as RowStream<Row>);
    this.stats = { parts: counts };
  }
}

/** Deals rows into slices by a hash of their key. Rows that a diff would match land in slices of the same number. */
export function partition<Row extends object = Fields>(options: PartitionOptions): Partition<Row> {
  return new Partition(options);
}
