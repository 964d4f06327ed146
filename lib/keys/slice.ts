// The hash of `partition`, which docs/operators.md specifies. It must never change.
import { Page } from '../batch/page.js';
import { MAX_DEPTH } from '../limits.js';
import { isPlainObject } from '../values/fields.js';
import { toText } from '../values/json.js';
import { type Decimal, parseDecimal } from '../values/number.js';
import { type Reading, readValue } from '../values/reading.js';
import { Timestamp } from '../values/timestamp.js';
import { hashKey } from './compare.js';

const PLAIN_DIGITS = 100;
const PLAIN_INTEGER = new RegExp(`^[1-9]\\d{0,${PLAIN_DIGITS - 1}}$`);
const LONGEST_TRUTH = 'false'.length;
const AS_IT_IS: Reading = { emptyIsNull: true };

/** Returns what gives the slice of a key, from a way to get the value of each of its parts. */
export function slicer(readings: readonly Reading[], count: number): (partValue: (part: number) => unknown) => number {
  const page = Page.allocate();
  return (partValue) => {
    page.length = 0;
    for (let part = 0; part < readings.length; part++) {
      if (part > 0) page.appendByte(0);
      page.appendString(commonText(readValue(partValue(part), readings[part]), 0));
    }
    return (hashKey(page.view, 0, page.length, 0) >>> 0) % count;
  };
}

/** One text for all the values that could match in a diff, whatever the type of the other input. */
function commonText(value: unknown, depth: number): string {
  if (value === null || value === undefined || depth > MAX_DEPTH) return '';
  if (Array.isArray(value)) return `[${Array.from(value, (item) => commonText(item, depth + 1)).join(',')}]`;
  if (isPlainObject(value)) {
    const members = Object.keys(value)
      .sort()
      .map((name) => [name, commonText(value[name], depth + 1)])
      .filter(([, text]) => text !== '');
    return `{${members.map((member) => member.join(':')).join(',')}}`;
  }
  if (value instanceof Timestamp) return instantText(value);
  const text = toText(value);
  if (PLAIN_INTEGER.test(text)) return text;
  const decimal = parseDecimal(text);
  if (decimal) return decimalText(decimal);
  const instant = Timestamp.parse(text);
  if (instant) return instantText(instant);
  const type = /^\s*[[{]/.test(text) ? 'nested' : text.length <= LONGEST_TRUTH ? 'boolean' : undefined;
  const read = readValue(text, AS_IT_IS, type);
  if (typeof read === 'boolean') return read ? '1' : '0';
  return typeof read === 'string' ? (read === '+Infinity' ? 'Infinity' : read) : commonText(read, depth + 1);
}

function instantText({ epochMs, finerDigits }: Timestamp): string {
  return String(new Timestamp(epochMs, finerDigits));
}

function decimalText({ negative, digits, exponent }: Decimal): string {
  if (digits === '') return '0';
  const isPlain = exponent >= digits.length && exponent <= PLAIN_DIGITS;
  return `${negative ? '-' : ''}${isPlain ? digits.padEnd(exponent, '0') : `${digits}e${exponent - digits.length}`}`;
}
