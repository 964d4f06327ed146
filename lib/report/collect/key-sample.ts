import type { Row } from '../../batch/row.js';
import type { Engine } from '../../engine/engine.js';
import { describeKey } from '../../keys/key.js';
import { ruleOf } from '../../merge/columns.js';
import { dateReadings } from '../../values/date-spelling.js';
import { equalUnder } from '../../values/equal.js';
import { toText } from '../../values/json.js';
import { numberReadings } from '../../values/number-spelling.js';
import { foldText } from '../../values/reading.js';
import { keyValues } from './key-values.js';
import { ALL_FOLDS, type Diagnosis, NULL_WORD, SpellingProbe } from './spelling-probe.js';

const FIRST_KEYS = 32;
const HASHED_KEYS = 64;
const MAX_KEY_BYTES = 4096;
/** How many letters and digits, from the end of a key, go into its hash. */
const HASHED_CHARACTERS = 16;

export interface KeyDiagnosis extends Diagnosis {
  name: string;
}

/**
 * Samples the keys that found no match, to see whether they would under another spelling. Two spellings of a key may
 * lie far apart in key order, so besides the first keys it keeps those picked by a hash that spelling seldom moves.
 */
export class KeySample {
  readonly #engine: Engine;
  readonly #first: unknown[][][] = [[], []];
  #hashed: { side: number; hash: number; key: unknown[] }[] = [];
  /** A key is kept if its hash has none of these bits. */
  #mask = 0;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** The first unmatched key of each side that has one, described. */
  get examples(): string[] {
    const { fields } = this.#engine.sides[0].key;
    const named = (key: unknown[]) => Object.fromEntries(fields.map(({ name }, part) => [name, key[part]]));
    return this.#first.flatMap(([key]) => (key ? [describeKey(named(key))] : []));
  }

  see(side: number, row: Row): void {
    if (row.keyEnd - row.keyStart > MAX_KEY_BYTES) return;
    if (this.#first[side].length < FIRST_KEYS) {
      this.#first[side].push(keyValues(this.#engine.sides[side], row));
      return;
    }
    const hash = looseHash(row);
    if ((hash & this.#mask) !== 0 || this.#mask === -1) return;
    if (this.#hashed.push({ side, hash, key: keyValues(this.#engine.sides[side], row) }) < HASHED_KEYS) return;
    this.#mask = (this.#mask << 2) | 3;
    this.#hashed = this.#hashed.filter((kept) => (kept.hash & this.#mask) === 0);
  }

  /** The parts of the key in which spelling keeps rows apart. */
  diagnose(): KeyDiagnosis[] {
    const { sides, settings, plan } = this.#engine;
    const [removed, added] = this.#first.map((first, side) => [
      ...first,
      ...this.#hashed.filter((kept) => kept.side === side).map(({ key }) => key),
    ]);
    if (removed.length === 0 || added.length === 0) return [];
    const pairs = [0, 1].flatMap((choice) => {
      const byForm = new Map(added.flatMap((key) => [0, 1].map((own) => [looseForm(key, own), key])));
      return removed.map((key) => [key, byForm.get(looseForm(key, choice))]);
    });
    return sides[0].key.fields.flatMap(({ name, reading }, part) => {
      const rule = { left: reading, right: sides[1].key.fields[part].reading };
      const type = settings.key?.[part].type ?? ruleOf(plan.comparison, name).left.type;
      const probe = new SpellingProbe({ left: { ...rule.left, type }, right: { ...rule.right, type } });
      for (const [a, b] of pairs) if (a && b && !equalUnder(rule, a[part], b[part])) probe.see(a[part], b[part]);
      const diagnosis = probe.diagnose();
      return diagnosis ? [{ ...diagnosis, name }] : [];
    });
  }
}

/** Leaves out letter case, zeros, and all but the ASCII letters and digits of an encoded key. */
function looseHash({ keys: { bytes }, keyStart, keyEnd }: Row): number {
  let hash = 1;
  for (let at = keyEnd - 1, taken = 0; at >= keyStart && taken < HASHED_CHARACTERS; at--) {
    const byte = bytes[at];
    const lower = byte | 0x20;
    if (!(byte > 0x30 && byte <= 0x39) && !(lower >= 0x61 && lower <= 0x7a)) continue;
    hash = Math.imul(hash ^ lower, 0x9e3779b1);
    hash ^= hash >>> 15;
    taken++;
  }
  return hash;
}

/** The same for keys that may be spellings of each other. `choice` picks one of two readings, where there are two. */
function looseForm(key: unknown[], choice: number): string {
  const parts = key.map((value) => {
    const text = foldText(toText(value ?? ''), ALL_FOLDS);
    if (!/^\W*(?:[a-z]+\W+){0,2}\d/.test(text.slice(0, 40))) return NULL_WORD.test(text) ? '' : text;
    const { point, comma } = numberReadings(text);
    const { dmy, mdy } = dateReadings(text);
    const readings = dmy || mdy ? [dmy?.epochMs, mdy?.epochMs] : [point, comma];
    return String(readings[choice] ?? readings[1 - choice] ?? text);
  });
  return JSON.stringify(parts);
}
