import type { Token } from 'stream-json/core/parser.js';
import { quote, RowdiffError } from '../../errors.js';
import { MAX_DEPTH, tooDeep } from '../../limits.js';

const MOST_LISTED = 5;

/** Follows the tokens around the rows, to find the array at a path with dots. The empty path is the whole file. */
export class ArrayFinder {
  readonly #path: string;
  /** For each open object its latest key, and for each open array its latest index. */
  readonly #steps: (string | number)[] = [];
  readonly #otherArrays: string[] = [];
  #isFound = false;

  constructor(path: string) {
    this.#path = path
      .replace(/^\$?\./, '')
      .replace(/\[(\d+)\]/g, '.$1')
      .replace(/^\./, '');
  }

  /** Takes each token that is not part of a row. True if it opens the array of rows. */
  opensRows(token: Token): boolean {
    const steps = this.#steps;
    const last = steps.length - 1;
    if (token.name === 'keyValue') steps[last] = token.value;
    else if (token.name === 'endObject' || token.name === 'endArray') steps.pop();
    else {
      if (typeof steps[last] === 'number') steps[last]++;
      const opens = token.name === 'startArray' && this.#isWanted();
      if (token.name === 'startArray') steps.push(-1);
      if (token.name === 'startObject') steps.push('');
      if (steps.length > MAX_DEPTH) throw tooDeep();
      return opens;
    }
    return false;
  }

  checkFound(): void {
    if (this.#isFound) return;
    const others = this.#otherArrays;
    const cause = this.#path ? `there is no array at ${quote(this.#path)}` : 'expected an array of objects';
    const cure = others.includes('')
      ? 'The whole file is one: leave out "path" (--path).'
      : others.length > 0
        ? `Set "path" (--path) to the array that holds the rows: ${others.map(quote).join(', ')}.`
        : 'Put the rows in one, or one object on each line.';
    throw new RowdiffError('BAD_JSON', `${cause}. ${cure}`, { line: 1 });
  }

  #isWanted(): boolean {
    const path = this.#steps.join('.');
    const isOutermost = this.#steps.every((step) => typeof step === 'string');
    if (path === this.#path) this.#isFound = true;
    else if (isOutermost && this.#otherArrays.length < MOST_LISTED) this.#otherArrays.push(path);
    return path === this.#path;
  }
}
