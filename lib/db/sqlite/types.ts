import { equalNumbers, parseNumber } from '../../values/number.js';
import { type ColumnType, integerRange, Misfit } from '../column.js';

const INTEGERS = integerRange(64);
/** A double holds any fifteen digits. */
const SURELY_HELD = /^[-\d.]{1,15}$/;

/** A declared type gives a column its affinity, by SQLite's rules in their order. Then its usual meaning counts. */
export function columnType(declared: string, isStrict = true): ColumnType {
  const type = declared.toUpperCase();
  if (type.includes('INT') && !/INTERVAL|POINT/.test(type)) return { kind: 'integer', range: INTEGERS };
  if (/CHAR|CLOB|TEXT/.test(type)) return { kind: 'text' };
  if (/BLOB|BINARY|BYTEA/.test(type)) return { kind: 'binary' };
  if (type === '' || (type === 'ANY' && isStrict)) return { kind: 'any', settle: keepNumber };
  if (/REAL|FLOA|DOUB/.test(type)) return { kind: 'double', settle: keepNumber };
  if (type.startsWith('BOOL')) return { kind: 'boolean' };
  if (/^(?:DATETIME|TIMESTAMP)/.test(type)) return { kind: 'timestamp' };
  if (type === 'DATE') return { kind: 'date' };
  if (/^TIME\b/.test(type)) return { kind: 'time' };
  if (type === 'UUID') return { kind: 'uuid' };
  if (type.startsWith('JSON')) return { kind: 'json', settle: keepNumber };
  const decimal = /^(?:DEC|NUM)\w*(?:\s*\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\))?/.exec(type);
  if (!decimal) return { kind: 'text', settle: keepDigits };
  const [, precision, scale = 0] = decimal;
  return { kind: 'decimal', settle: keepNumber, ...(precision && { scale: +scale, wholeDigits: +precision - +scale }) };
}

/** A number is held as a 64-bit integer or as a double, and NaN as null. */
function keepNumber(text: string): string {
  if (text === 'NaN') throw new Misfit('SQLite has no NaN');
  const number = SURELY_HELD.test(text) ? undefined : parseNumber(text);
  if (number === undefined || equalNumbers(number, Number(text))) return text;
  if (typeof number === 'bigint' && number >= INTEGERS[0] && number <= INTEGERS[1]) return text;
  throw becomesDouble(text);
}

/** Under a type that SQLite does not know, text that looks like a number becomes one. */
function keepDigits(text: string): string {
  const number = parseNumber(text.trim());
  if (number === undefined || String(Number(text)) === text) return text;
  throw becomesDouble(text);
}

const becomesDouble = (text: string) => new Misfit(`SQLite would make it ${Number(text)}. Declare the column as TEXT`);
