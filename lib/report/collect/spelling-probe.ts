import { AmbiguousValue, type Conventions, Evidence } from '../../values/conventions.js';
import { equalUnder, equalValues, type Rule } from '../../values/equal.js';
import { kindOf } from '../../values/kind.js';
import { foldText, type Reading, readValue, type Spelling, type ValueType } from '../../values/reading.js';
import type { Timestamp } from '../../values/timestamp.js';
import { detached, isAscii, toCells } from '../cell-text.js';
import type { Cell } from '../findings.js';

const FOLDS = ['trim', 'ignoreCase', 'normalize'] as const;
export const NULL_WORD = /^\s*(?:#?n\/?a|null|\(null\)|none|nil|nan|\\n|-)\s*$/i;

/** The options under which some of a column's differences would vanish. */
export interface Diagnosis {
  /** The sum of the weights of those differences. */
  weight: number;
  example: [Cell, Cell];
  folds: Set<(typeof FOLDS)[number]>;
  nulls: Set<string>;
  type?: ValueType;
  /** For each side, what its values leave open. */
  conventions?: Conventions[];
}

interface Pair {
  before: unknown;
  after: unknown;
  weight: number;
}

/** The differences that vanish under one type. */
interface Trial {
  type: ValueType;
  conventions: Conventions[];
  weight: number;
  first?: Pair;
}

/** The types to try, each with the conventions to try where the values show none. */
const TRIALS: [ValueType, Conventions[]][] = [
  ['number', [{}, { decimal: 'point' }, { decimal: 'comma' }]],
  ['timestamp', [{}, { dateOrder: 'dmy' }, { dateOrder: 'mdy' }]],
  ['boolean', [{}]],
];
/** Longer text is no number or date. */
const MAX_TYPED_LENGTH = 80;

/** Finds out whether values of one column differ only in spelling. It keeps those that are short: give it a sample. */
export class SpellingProbe {
  seen = 0;
  readonly #rule: Rule;
  readonly #found: Omit<Diagnosis, 'example'> = { weight: 0, folds: new Set(), nulls: new Set() };
  readonly #pairs: Pair[] = [];
  readonly #evidence = [new Evidence(), new Evidence()];
  #example: [Cell, Cell] | undefined;

  constructor(rule: Rule) {
    this.#rule = rule;
  }

  /** `weight` is how many differences this one stands for. */
  see(before: unknown, after: unknown, weight = 1): void {
    this.seen++;
    if (this.#differAsText(before, after)) {
      this.#found.weight += weight;
      this.#example ??= toCells(before, after);
    } else if (this.#rule.left.type === undefined && mayHaveType(before) && mayHaveType(after)) {
      this.#pairs.push({ before: detached(before), after: detached(after), weight });
      this.#evidence[0].see(before);
      this.#evidence[1].see(after);
    }
  }

  diagnose(): Diagnosis | undefined {
    let best: Trial | undefined;
    for (const [type, guesses] of TRIALS) {
      for (const guess of guesses) {
        const trial = this.#try(type, guess);
        if (!trial) continue;
        if (trial.weight > (best?.weight ?? 0)) best = trial;
        if (guess === guesses[0]) break;
      }
    }
    const found = this.#found;
    if (!best) return this.#example && { ...found, example: this.#example };
    const { type, conventions, weight, first } = best;
    const example = toCells(first?.before, first?.after);
    return { ...found, type, conventions, weight: found.weight + weight, example };
  }

  /** Undefined if the guess leaves a value with two readings. */
  #try(type: ValueType, guess: Conventions): Trial | undefined {
    const readings = [this.#rule.left, this.#rule.right].map((reading, side): Reading => {
      const shown = this.#evidence[side].conventions;
      const decimal = reading.decimal ?? shown.decimal ?? guess.decimal;
      return { ...reading, type, decimal, dateOrder: reading.dateOrder ?? shown.dateOrder ?? guess.dateOrder };
    });
    const conventions = this.#evidence.map(({ isInDoubt }) => (isInDoubt ? guess : {}));
    const trial: Trial = { type, conventions, weight: 0 };
    let onlyDays = true;
    try {
      for (const pair of this.#pairs) {
        const a = readValue(pair.before, readings[0]);
        if (kindOf(a) !== type) continue;
        const b = readValue(pair.after, readings[1]);
        onlyDays &&= (a as Timestamp).isDay && (b as Timestamp)?.isDay !== false;
        if (!equalValues(a, b)) continue;
        trial.weight += pair.weight;
        trial.first ??= pair;
      }
    } catch (error) {
      if (error instanceof AmbiguousValue) return undefined;
      throw error;
    }
    return type === 'timestamp' && onlyDays ? { ...trial, type: 'date' } : trial;
  }

  /** If folding text or taking a word for null makes the two equal, notes the least that it takes. */
  #differAsText(before: unknown, after: unknown): boolean {
    const words = [before, after].filter((value) => typeof value === 'string' && NULL_WORD.test(value)) as string[];
    if (words.length === 0 && !mayFold(before, after)) return false;
    const folds = new Set(FOLDS);
    const equalWith = (nulls: string[]) => {
      const extra = Object.fromEntries([...folds].map((fold) => [fold, true]));
      const { left, right } = this.#rule;
      const rule = { ...this.#rule, left: loosen(left, extra, nulls), right: loosen(right, extra, nulls) };
      return equalUnder(rule, before, after);
    };
    const nulls = equalWith([]) ? [] : words.map((word) => word.trim());
    if (!equalWith(nulls)) return false;
    for (const fold of FOLDS) {
      folds.delete(fold);
      if (!equalWith(nulls)) folds.add(fold);
    }
    for (const fold of folds) this.#found.folds.add(fold);
    for (const word of nulls) this.#found.nulls.add(word);
    return true;
  }
}

export const ALL_FOLDS: Spelling = { trim: true, ignoreCase: true, normalize: true };
const ASCII_FOLDS: Spelling = { ...ALL_FOLDS, normalize: false };

/** A quick test that fails for most real changes. */
function mayFold(before: unknown, after: unknown): boolean {
  const [a, b] = [before ?? '', after ?? ''];
  if (typeof a !== 'string' || typeof b !== 'string') return false;
  const folds = isAscii(a) && isAscii(b) ? ASCII_FOLDS : ALL_FOLDS;
  return foldText(a, folds) === foldText(b, folds);
}

function loosen(reading: Reading, extra: Spelling, words: string[]): Reading {
  const loose = { ...reading, ...extra };
  return { ...loose, nulls: [...(reading.nulls ?? []), ...words].map((word) => foldText(word, loose)) };
}

function mayHaveType(value: unknown): boolean {
  if (typeof value !== 'string') return ['number', 'timestamp', 'boolean'].includes(kindOf(value));
  return value.length <= MAX_TYPED_LENGTH && /\d|^[a-z]{1,5}$/i.test(value);
}
