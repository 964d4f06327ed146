import type { Writable } from 'node:stream';
import {
  INTERSECT_OUTPUTS,
  type Intersection,
  type IntersectOutput,
  type IntersectStats,
  intersectInputs,
} from '../lib/engine/intersecting.js';
import { listOf, requireKey } from '../lib/engine/options/option-checks.js';
import type { MatchOptions } from '../lib/engine/options/options.js';
import { checkOptions } from '../lib/engine/options/settings.js';
import type { MergeContext } from '../lib/engine/output/merge-rows.js';
import type { SKIP } from '../lib/engine/output/transform-output.js';
import { badOption } from '../lib/errors.js';
import type { KeySpec } from '../lib/keys/spec.js';
import { Operator, type RowStream } from '../lib/streams/operator.js';
import type { Rows, StreamOptions } from '../lib/streams/stream-options.js';
import type { Fields } from '../lib/values/fields.js';

/** Makes the row for a matched pair. A row may come again with another partner, so leave both unchanged. */
export type PairTransform<A = Fields, B = Fields, Both = Fields> = (
  a: A,
  b: B,
  context: MergeContext,
) => Both | typeof SKIP | PromiseLike<Both | typeof SKIP>;

type Outputs = readonly IntersectOutput[];

export interface IntersectOptions<A = Fields, B = Fields, Both = Fields, Asked extends Outputs = Outputs>
  extends MatchOptions,
    StreamOptions<'a' | 'b' | IntersectOutput> {
  key: KeySpec;
  a?: Rows<A>;
  b?: Rows<B>;
  /** The operator's own readable side is the first. Default `['both']`. */
  outputs?: Asked;
  /** Required when `both` is an output. `mergeRows` is a ready one. */
  transform?: PairTransform<A, B, Both>;
  /** What to do when a key repeats within one input. Default `cross`: every row of a meets every row of b. */
  duplicates?: 'cross' | 'error' | 'first' | 'last' | 'pair';
}

type Port<Asked extends Outputs, Name, Row> = Name extends Asked[number] ? RowStream<Row> : undefined;

export class Intersect<A = Fields, B = Fields, Both = Fields, Asked extends Outputs = Outputs> extends Operator<
  { both: Both; onlyA: A; onlyB: B }[Asked[0]]
> {
  /** Complete once an output has ended. */
  readonly stats: IntersectStats;

  constructor(options: IntersectOptions<A, B, Both, Asked>) {
    requireKey('intersect', options);
    const names = checkOutputs(options.outputs ?? ['both'], options.transform);
    const job = {
      settings: checkOptions(options, ['cross', 'error', 'first', 'last', 'pair']),
      stats: { both: 0, onlyA: 0, onlyB: 0 },
      transform: options.transform as Intersection['transform'],
    };
    super({
      inputs: { a: options.a, b: options.b },
      outputs: names,
      options,
      settings: job.settings,
      run: (opened, outputs, scope) =>
        intersectInputs(opened, Object.fromEntries(names.map((name, index) => [name, outputs[index]])), job, scope),
    });
    this.stats = job.stats;
  }

  /** The second input. */
  get b(): Writable {
    return this.port('b');
  }

  get both(): Port<Asked, 'both', Both> {
    return this.port('both');
  }

  get onlyA(): Port<Asked, 'onlyA', A> {
    return this.port('onlyA');
  }

  get onlyB(): Port<Asked, 'onlyB', B> {
    return this.port('onlyB');
  }
}

function checkOutputs(outputs: unknown, transform: unknown): IntersectOutput[] {
  const names = listOf('outputs', outputs, INTERSECT_OUTPUTS);
  if (names.length === 0 || new Set(names).size < names.length) {
    throw badOption(`"outputs" must list one or more of ${INTERSECT_OUTPUTS.join(', ')}, each once.`);
  }
  if (names.includes('both') && typeof transform !== 'function') {
    throw badOption('the output "both" needs a "transform". Give mergeRows, or a function (a, b) that returns a row.');
  }
  return names;
}

/** Splits two inputs by key into matched pairs, rows only in a and rows only in b, each in key order. */
export function intersect<
  A extends object = Fields,
  B extends object = Fields,
  Both extends object = Fields,
  const Asked extends Outputs = readonly ['both'],
>(options: IntersectOptions<A, B, Both, Asked>): Intersect<A, B, Both, Asked> {
  return new Intersect(options);
}
