import type { Cursor } from '../batch/row.js';
import { type Input, isText } from '../formats/input.js';
import type { Side } from '../merge/side.js';
import type { Scope } from '../scope.js';
import type { Store } from '../spill/store.js';
import type { Settings } from './options/settings.js';
import type { Plan } from './plan/plan.js';
import type { Pool } from './pool.js';

/** What the parts of one run share. */
export interface Work {
  settings: Settings;
  plan: Plan;
  inputs: Input[];
  sides: Side[];
  pool: Pool;
  store: Store;
  scope: Scope;
  /** Identical pairs that never reach the merge. */
  dropped: number;
}

/** The rows of one input, as they arrive. */
export interface Feed extends Cursor {
  /** Set when `advance` has returned WAIT. */
  readonly starved: boolean;
  /** Resolves when `advance` has more to say. */
  refill(): Promise<void>;
}

/** The bytes of all inputs, if all are files of text. */
export function knownSize({ inputs }: Pick<Work, 'inputs'>): number | undefined {
  const total = inputs.reduce((sum, input) => sum + (sizeOf(input) ?? Number.NaN), 0);
  return Number.isNaN(total) ? undefined : total;
}

export function sizeOf(input: Input): number | undefined {
  return isText(input) ? input.blocks.source.size : undefined;
}
