// Text such as 1,234 or 02/11/2024 has two readings. A column's conventions choose between them, and do nothing else:
// text with one reading is always read that way.
import { quote, RowdiffError } from '../errors.js';
import { type DateOrder, dateReadings } from './date-spelling.js';
import { equalNumbers, type Numeric, parseNumber } from './number.js';
import { type DecimalMark, numberReadings } from './number-spelling.js';
import { Timestamp } from './timestamp.js';

/** `mixed` is for a column that has shown both ways. */
export interface Conventions {
  decimal?: DecimalMark | 'mixed';
  dateOrder?: DateOrder | 'mixed';
}

export class AmbiguousValue extends RowdiffError {
  /** Set by a comparison of two values, when the fault is in the first. */
  isLeft = false;

  constructor(text: string, readings: unknown[], doubt: string, cure: string) {
    super(
      'AMBIGUOUS_VALUE',
      `${quote(text)} can be ${readings.join(' or ')}, and the first rows of its column do not tell ${doubt}. Set ${cure}.`,
    );
  }
}

export function readSpelledNumber(text: string, { decimal }: Conventions): Numeric | undefined {
  const plain = parseNumber(text);
  if (plain !== undefined && (decimal === undefined || decimal === 'point' || !text.includes('.'))) return plain;
  const { point, comma } = numberReadings(text);
  if (point === undefined || comma === undefined) return point ?? comma ?? plain;
  if (decimal === 'comma') return comma;
  if (decimal === 'point' || equalNumbers(point, comma) || (!decimal && text.includes('.'))) return point;
  throw new AmbiguousValue(
    text,
    [point, comma],
    'a decimal mark from a thousands separator',
    '"decimal" (--decimal, or for one input as in --after-decimal) to point or comma',
  );
}

export function readSpelledDate(text: string, { dateOrder }: Conventions): Timestamp | undefined {
  const iso = Timestamp.parse(text);
  if (iso) return iso;
  const readings = dateReadings(text);
  const { dmy, mdy } = readings;
  const chosen = dateOrder && dateOrder !== 'mixed' ? readings[dateOrder] : undefined;
  if (chosen || !dmy || !mdy) return chosen ?? dmy ?? mdy;
  // Those who write dates with dots put the day first.
  if (dmy.equals(mdy) || (!dateOrder && /^\s*\d+\./.test(text))) return dmy;
  throw new AmbiguousValue(
    text,
    [dmy, mdy],
    'day from month',
    '"dateOrder" (--date-order, or for one input as in --after-date-order) to dmy or mdy',
  );
}

const PLAIN = /^-?\d*\.?\d*$/;
const MAYBE_MARKED = /^\s*[+−-]?[\d'’\s]*[.,]\d/;
const MAYBE_YEAR_LAST = /(?:^|\s)\d\d?[-/.] ?\d\d?[-/.] ?\d\d/;
const MAX_LENGTH = 80;

/** What the values of one column of one input show of its conventions. */
export class Evidence {
  readonly conventions: Conventions = {};
  readonly #doubts = new Set<keyof Conventions>();

  /** Whether a value with two readings has come up, and none that chooses between them. */
  get isInDoubt(): boolean {
    return this.#doubts.size > 0 && [...this.#doubts].some((name) => !this.conventions[name]);
  }

  see(value: unknown): void {
    if (typeof value !== 'string' || value.length > MAX_LENGTH) return;
    if (this.conventions.decimal === 'point' && PLAIN.test(value)) return;
    if (MAYBE_MARKED.test(value)) {
      const { point, comma } = numberReadings(value);
      this.#weigh('decimal', ['point', point], ['comma', comma]);
    }
    if (MAYBE_YEAR_LAST.test(value)) {
      const { dmy, mdy } = dateReadings(value);
      this.#weigh('dateOrder', ['dmy', dmy], ['mdy', mdy]);
    }
  }

  #weigh<Name extends keyof Conventions>(name: Name, ...ways: [Conventions[Name], unknown][]): void {
    const [one, other] = ways.filter(([, reading]) => reading !== undefined);
    if (other) this.#doubts.add(name);
    else if (one) this.conventions[name] = (this.conventions[name] ?? one[0]) === one[0] ? one[0] : 'mixed';
  }
}
