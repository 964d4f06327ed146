import { ROW } from '../lib/batch/row.js';
import { Engine } from '../lib/engine/engine.js';
import { requireKey } from '../lib/engine/options/option-checks.js';
import type { EngineOptions } from '../lib/engine/options/options.js';
import { checkOptions } from '../lib/engine/options/settings.js';
import { rowPasser } from '../lib/engine/output/emit.js';
import { badOption } from '../lib/errors.js';
import type { KeySpec } from '../lib/keys/spec.js';
import { MergedCursor } from '../lib/sort/merged-cursor.js';
import { Operator } from '../lib/streams/operator.js';
import type { Rows, StreamOptions } from '../lib/streams/stream-options.js';
import type { Fields } from '../lib/values/fields.js';

interface OrderOptions<Port extends string> extends Omit<EngineOptions, 'sorted' | 'shortcuts'>, StreamOptions<Port> {
  key: KeySpec;
  /** What to do when a key repeats within one input. By default all its rows are kept, in input order. */
  duplicates?: 'error' | 'first' | 'last';
}

export interface SortOptions<Row = Fields> extends OrderOptions<'input' | 'output'> {
  input?: Rows<Row>;
}

/** Its ports are `input1`, `input2`, ... and `output`. */
export interface MergeSortedOptions<Row = Fields> extends OrderOptions<string> {
  inputs: readonly Rows<Row>[];
}

/** Puts rows in key order, within `memory`. Rows with equal keys keep their order. */
export function sort<Row extends object = Fields>(options: SortOptions<Row>): Operator<Row> {
  return inKeyOrder('sort', options, { input: options?.input }, false);
}

/** Passes rows on, and fails at the first that is out of key order. */
export function checkSorted<Row extends object = Fields>(options: SortOptions<Row>): Operator<Row> {
  return inKeyOrder('checkSorted', options, { input: options?.input }, true);
}

/** Merges sorted inputs into one, and checks their order. Rows with equal keys come in the order of their inputs. */
export function mergeSorted<Row extends object = Fields>(options: MergeSortedOptions<Row>): Operator<Row> {
  const inputs = options?.inputs;
  if (!Array.isArray(inputs) || inputs.length === 0 || inputs.includes(undefined)) {
    throw badOption('mergeSorted needs "inputs": a list of one or more arrays, iterables or streams.');
  }
  const byPort = Object.fromEntries(inputs.map((rows, index) => [`input${index + 1}`, rows]));
  return inKeyOrder('mergeSorted', options, byPort, true);
}

function inKeyOrder<Row>(name: string, options: OrderOptions<string>, inputs: Fields, sorted: boolean): Operator<Row> {
  requireKey(name, options);
  const settings = checkOptions({ ...options, sorted }, ['pair', 'error', 'first', 'last']);
  return new Operator({
    inputs,
    outputs: ['output'],
    options,
    settings,
    async run(opened, [output], scope) {
      const engine = new Engine(opened, settings, [output], scope);
      await engine.start();
      output.encoder?.declare([...new Set(engine.columns.flat())], engine.knowsColumns);
      const passers = engine.sides.map((side) => rowPasser(output, side));
      const merged = new MergedCursor(engine.cursors);
      await engine.drive(() => {
        const step = merged.advance();
        if (step === ROW) passers[merged.source](merged.row);
        return step;
      });
    },
  });
}
