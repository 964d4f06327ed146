import { isDeepStrictEqual } from 'node:util';
import { AmbiguousValue } from './conventions.js';
import { getField, isPlainObject } from './fields.js';
import { kindOf } from './kind.js';
import { checkDepth } from './nesting.js';
import { equalNumbers, isNumeric, type Numeric } from './number.js';
import { type Reading, readValue, typeFor } from './reading.js';
import { type Instant, Timestamp } from './timestamp.js';
import { type Tolerance, withinTolerance } from './tolerance.js';

/** How the two values of one column are compared. */
export interface Rule {
  left: Reading;
  right: Reading;
  /** One side is untyped and the other typed, and no type is given: the text is read as the other value's type. */
  typedSide?: 'left' | 'right';
  tolerance?: Tolerance;
}

export function equalUnder(rule: Rule, left: unknown, right: unknown): boolean {
  const type = rule.typedSide && typeFor(kindOf(rule.typedSide === 'left' ? left : right));
  const a = readLeft(left, rule.left, type);
  const b = readValue(right, rule.right, type);
  if (equalValues(a, b)) return true;
  return rule.tolerance !== undefined && isNumeric(a) && isNumeric(b) && withinTolerance(a, b, rule.tolerance);
}

function readLeft(value: unknown, reading: Reading, type: Reading['type']): unknown {
  try {
    return readValue(value, reading, type);
  } catch (error) {
    if (error instanceof AmbiguousValue) error.isLeft = true;
    throw error;
  }
}

/** Equality of typed values: numbers by value, instants by instant, nested values by structure. */
export function equalValues(a: unknown, b: unknown, depth = 0): boolean {
  if (a === b) return true;
  const kind = kindOf(a);
  if (kind !== kindOf(b)) return false;
  switch (kind) {
    case 'null':
      return true;
    case 'number':
      return equalNumbers(a as Numeric, b as Numeric);
    case 'timestamp':
      return Timestamp.from(a as Instant).equals(Timestamp.from(b as Instant));
    case 'binary':
      return Buffer.compare(a as Uint8Array, b as Uint8Array) === 0;
    case 'nested':
      return equalStructures(a, b, depth + 1);
    default:
      return false;
  }
}

function equalStructures(a: unknown, b: unknown, depth: number): boolean {
  checkDepth(depth);
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && Array.from(a).every((item, index) => equalValues(item, b[index], depth));
  }
  if (isPlainObject(a) && isPlainObject(b)) {
    return (
      Object.keys(a).every((name) => equalValues(a[name], getField(b, name), depth)) &&
      Object.keys(b).every((name) => Object.hasOwn(a, name) || equalValues(b[name], null))
    );
  }
  // An instance may keep its state in private fields, which only its text shows.
  return isDeepStrictEqual(a, b) && String(a) === String(b) && equalValues(jsonForm(a), jsonForm(b), depth);
}

function jsonForm(value: unknown): unknown {
  const form = (value as { toJSON?(): unknown }).toJSON?.();
  return form === value ? undefined : form;
}
