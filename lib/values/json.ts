import { isObject, isPlainObject } from './fields.js';
import { kindOf, scalarText } from './kind.js';
import { checkNesting } from './nesting.js';
import { isNumeric, parseNumber, toDecimal } from './number.js';

// JSON.parse and JSON.stringify know only doubles. Other numbers pass through them as strings with this mark,
// which the data cannot foresee.
const MARK = `#${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}#`;
const MARKED = new RegExp(`"${MARK}([^"]*)"`, 'g');
const MAYBE_INEXACT = /(?:^|[:,[])\s*-?\d(?:[\d.]{15}|[\d.]{0,14}[eE])/;
const QUOTE_OR_NUMBER = /"|-?\d[\d.eE+-]*/g;

/** JSON.parse, with numbers that a double cannot hold as bigint or LosslessNumber. */
export function parseJson(text: string): unknown {
  const value = JSON.parse(text);
  if (!MAYBE_INEXACT.test(text)) return value;
  const marked = markInexact(text);
  if (marked.length === text.length) return value;
  return JSON.parse(marked, (_, member) =>
    typeof member === 'string' && member.startsWith(MARK)
      ? (parseNumber(member.slice(MARK.length)) ?? member.slice(MARK.length))
      : member,
  );
}

/** Undefined for text that is not JSON. */
export function tryJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** `text` must be valid JSON. */
function markInexact(text: string): string {
  let marked = '';
  let copied = 0;
  QUOTE_OR_NUMBER.lastIndex = 0;
  for (let match = QUOTE_OR_NUMBER.exec(text); match; match = QUOTE_OR_NUMBER.exec(text)) {
    const [token] = match;
    if (token === '"') {
      QUOTE_OR_NUMBER.lastIndex = closingQuote(text, match.index) + 1;
    } else if (typeof parseNumber(token) !== 'number') {
      marked += `${text.slice(copied, match.index)}"${MARK}${token}"`;
      copied = match.index + token.length;
    }
  }
  return marked + text.slice(copied);
}

/** A pattern for a whole string would overflow the stack on one with millions of escapes. */
function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); ; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
}

/** Whether JSON.parse(JSON.stringify(value)) gives the value back. */
export function isPlainJson(value: unknown, depth = 0): boolean {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return true;
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  // Deep values take the careful path, which also finds cycles.
  if (depth > 32) return false;
  if (Array.isArray(value)) {
    for (const item of value) if (!isPlainJson(item, depth + 1)) return false;
    return true;
  }
  if (!isPlainObject(value)) return false;
  for (const name in value) if (!isPlainJson(value[name], depth + 1)) return false;
  return true;
}

/** JSON.stringify, with every digit of a number. Instants, bytes, NaN and the infinities become strings. */
export function stringifyJson(value: unknown): string {
  if (isPlainJson(value)) return JSON.stringify(value);
  checkNesting(value);
  return JSON.stringify(value, exactReplacer).replace(MARKED, '$1');
}

function exactReplacer(this: Record<string, unknown>, name: string, converted: unknown): unknown {
  const value = this[name];
  if (isNumeric(value) && toDecimal(value)) return typeof value === 'number' ? value : `${MARK}${value}`;
  if (value instanceof Map || value instanceof Set) return [...value];
  return (isObject(value) || isNumeric(value)) && kindOf(value) !== 'nested' ? scalarText(value) : converted;
}

/** How any value but null is spelled in a text file. */
export function toText(value: unknown): string {
  if (typeof value === 'string') return value;
  return isObject(value) && kindOf(value) === 'nested' ? stringifyJson(value) : scalarText(value);
}
