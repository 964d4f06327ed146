import { MAX_DEPTH, tooDeep } from '../limits.js';
import { isObject } from './fields.js';
import { kindOf } from './kind.js';

/** A value at the limit may still be put in a row, in an event, in a record of our own. */
const WRAPPERS = 4;

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH + WRAPPERS) throw tooDeep();
}

/** Throws if a walk through the value would go too deep, or never end. */
export function checkNesting(value: unknown, depth = 0): void {
  if (!isObject(value) || kindOf(value) !== 'nested' || typeof value.toJSON === 'function') return;
  checkDepth(depth);
  const members = value instanceof Map || value instanceof Set ? value : Object.values(value);
  for (const member of members) checkNesting(member, depth + 1);
}
