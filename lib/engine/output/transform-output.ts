import { type Place, RowdiffError } from '../../errors.js';
import type { Scope } from '../../scope.js';
import { isObject } from '../../values/fields.js';
import type { Output, Pace } from './output.js';

/** What a transform returns to put out no row. It is registered, so the command's copy is the library's. */
export const SKIP: unique symbol = Symbol.for('rowdiff.SKIP');

/** Passes the results of a user's transform to an output. It is full while one of them is pending. */
export class TransformOutput implements Pace {
  readonly #output: Output;
  readonly #place: Place;
  readonly #scope: Scope;
  #pending: Promise<unknown> | undefined;
  #line = 0;

  /** `place` is that of the input whose rows errors name. */
  constructor(output: Output, place: Place, scope: Scope) {
    this.#output = output;
    this.#place = place;
    this.#scope = scope;
  }

  get isFull(): boolean {
    return this.#pending !== undefined || this.#output.isFull;
  }

  /** Takes what the transform returned for the row on `line`. */
  take(result: unknown, line: number): void {
    this.#line = line;
    if (typeof (result as PromiseLike<unknown> | undefined)?.then === 'function') {
      this.#pending = Promise.resolve(result);
      // Other outputs may be waited for first.
      this.#pending.catch(() => {});
    } else if (result !== SKIP) {
      if (!isObject(result) || Array.isArray(result)) throw this.#notARow(result);
      this.#output.push(result);
    }
  }

  settle(): Promise<void> | undefined {
    if (!this.#pending) return this.#output.settle();
    return this.#pending.then((result) => {
      this.#scope.check();
      this.#pending = undefined;
      this.take(result, this.#line);
      return this.#output.settle();
    });
  }

  #notARow(result: unknown): RowdiffError {
    const what = Array.isArray(result) ? 'an array' : result == null ? String(result) : `a ${typeof result}`;
    const problem = `the transform returned ${what} for this row. Return an object, or SKIP to put out nothing.`;
    return new RowdiffError('BAD_ROW', problem, { ...this.#place, line: this.#line });
  }
}
