import type { Cells } from '../../formats/delimited/cells.js';
import type { Side } from '../../merge/side.js';
import type { Rule } from '../../values/equal.js';
import { isNumeric, type Numeric, parseNumber } from '../../values/number.js';
import { readValue } from '../../values/reading.js';
import { subtract } from '../../values/tolerance.js';

/** Covers the rounding in `approximate`, and in a difference of doubles. */
const ROUNDING = 2 ** -48;

/** Finds the two numbers of a column that lie furthest apart. Doubles rule out most pairs; the rest are exact. */
export class LargestGap {
  readonly #rule: Rule;
  readonly #typed: boolean[];
  readonly #isNumberColumn: boolean;
  #largest: Numeric = 0;
  #size = 0;

  constructor(rule: Rule, sides: readonly Side[]) {
    this.#rule = rule;
    this.#typed = sides.map(({ typed }) => typed);
    this.#isNumberColumn = rule.left.type === 'number';
  }

  /** Whether numbers near these may be further apart than any so far. NaN stands for what is no plain number. */
  mayGrow(before: number, after: number): boolean {
    const gap = Math.abs(after - before);
    if (Number.isNaN(gap)) return this.#isNumberColumn;
    const error = (Math.abs(before) + Math.abs(after)) * ROUNDING;
    // Where every value has moved by the same amount, each pair ties: if doubles can see the gap, a tie is left out.
    return error < this.#size / 16 ? gap - error > this.#size : gap + error > this.#size;
  }

  see(before: unknown, after: unknown): void {
    const a = this.#numberOf(before, 0);
    const b = a === undefined ? undefined : this.#numberOf(after, 1);
    if (a === undefined || b === undefined || !this.mayGrow(Number(String(a)), Number(String(b)))) return;
    const gap = subtract(b, a) ?? 0;
    const size = Math.abs(Number(String(gap)));
    if (size > this.#size) [this.#largest, this.#size] = [gap, size];
  }

  text(): string | undefined {
    return this.#size > 0 ? String(this.#largest).replace(/^\d/, '+$&') : undefined;
  }

  #numberOf(value: unknown, side: number): Numeric | undefined {
    const reading = side === 0 ? this.#rule.left : this.#rule.right;
    if (this.#isNumberColumn) {
      const read = readValue(value, reading);
      return isNumeric(read) ? read : undefined;
    }
    if (reading.type !== undefined) return undefined;
    if (isNumeric(value)) return value;
    return !this.#typed[side] && /^-?[\d.]+$/.test(value as string) ? parseNumber(value as string) : undefined;
  }
}

/** About the value of a cell that holds a plain decimal number, and else NaN. */
export function approximate({ page: { bytes }, starts, ends }: Cells, cell: number): number {
  const end = ends[cell];
  const isNegative = bytes[starts[cell]] === 0x2d;
  let digits = 0;
  let unit = 0;
  for (let at = starts[cell] + Number(isNegative); at < end; at++) {
    const digit = bytes[at] - 0x30;
    if (digit >= 0 && digit <= 9) {
      digits = digits * 10 + digit;
      unit *= 10;
    } else if (bytes[at] === 0x2e && unit === 0) {
      unit = 1;
    } else {
      return Number.NaN;
    }
  }
  return (isNegative ? -digits : digits) / (unit || 1);
}
