import { tryJson } from '../../values/json.js';
import { parseBytes } from '../../values/kind.js';
import { parseNonFinite, parseNumber, shortestFloat } from '../../values/number.js';
import { unpad } from '../../values/reading.js';
import { Timestamp } from '../../values/timestamp.js';
import type { ColumnKind } from '../column.js';

const TRUTHS = new Map<unknown, boolean>([
  ['t', true],
  ['1', true],
  [1, true],
  ['f', false],
  ['0', false],
  [0, false],
]);

/** The value that a database's result stands for. What does not read as its column's kind stays as it is. */
export function decodeValue(kind: ColumnKind, given: unknown): unknown {
  const raw = typeof given === 'bigint' && Number.isSafeInteger(Number(given)) ? Number(given) : given;
  if (kind === 'boolean') return TRUTHS.get(raw) ?? decodeValue('integer', raw);
  if (typeof raw !== 'string') return raw;
  switch (kind) {
    case 'float':
      return shortestFloat(Math.fround(Number(raw)));
    case 'integer':
    case 'decimal':
    case 'double':
      return parseNumber(raw) ?? parseNonFinite(raw) ?? raw;
    case 'date':
    case 'timestamp':
      return Timestamp.parse(raw) ?? raw;
    case 'time':
      return raw.replace(/\.0*$|(?<=\.\d*[1-9])0+$/, '');
    case 'padded':
      return unpad(raw);
    case 'binary':
      return parseBytes(raw) ?? raw;
    case 'json':
      return decodeJson(raw);
    default:
      return raw;
  }
}

/**
 * A string that goes into a JSON column is taken for JSON text if it can be. So JSON's null, and a string that would
 * be mistaken for JSON, stay JSON text, and make the round trip.
 */
function decodeJson(text: string): unknown {
  const value = tryJson(text);
  return typeof value === 'string' && tryJson(value) !== undefined ? text : (value ?? text);
}
