import { toText } from '../values/json.js';
import type { Cell } from './findings.js';

const MAX_LENGTH = 400;

/** A copy that does not keep alive the longer text of which it may be a slice. */
export function detached<T>(value: T): T {
  // Joining makes a new text, and the slice is then one of that.
  return typeof value === 'string' && value.length > 12 ? (` ${value}`.slice(1) as T) : value;
}

export function toCell(value: unknown): Cell {
  if (value === null || value === undefined) return null;
  const text = toText(value);
  return detached(text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH).toWellFormed()}…` : text);
}

/** Two values that differ, as cells that show how: "1" against 1 gets its quotes, and long text is cut to the place. */
export function toCells(before: unknown, after: unknown): [Cell, Cell] {
  if ((before ?? null) === null || (after ?? null) === null) return [toCell(before), toCell(after)];
  let texts = [toText(before), toText(after)];
  if (texts[0] === texts[1]) texts = [before, after].map((value) => (value === texts[0] ? `"${value}"` : texts[0]));
  if (texts.some(({ length }) => length > MAX_LENGTH)) texts = fromDifference(texts[0], texts[1], MAX_LENGTH / 4);
  return [toCell(texts[0]), toCell(texts[1])];
}

/** Drops what two texts start with in common, but for the last `context` characters of it. */
export function fromDifference(a: string, b: string, context: number): string[] {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const from = same - Math.floor(context);
  return from <= 1 ? [a, b] : [a, b].map((text) => `…${text.slice(from).replace(/^[\udc00-\udfff]/, '')}`);
}

const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Text in which every character can be seen and none is obeyed. Spaces at the ends and in runs become dots. */
export function visible(text: string): string {
  if (text === '') return '""';
  if (!/[^ -~]|^ | $| {2}/.test(text)) return text;
  return text
    .replace(/^ +| {2,}| $/g, (spaces) => '·'.repeat(spaces.length))
    .replace(/(?! |\ufe0f)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{DI}]/gu, escaped);
}

/** Like `visible`, for two cells that differ. If they would look the same, what tells them apart is spelled out. */
export function visiblePair(before: Cell, after: Cell): [Cell, Cell] {
  const [a, b] = [before, after].map((cell) => (cell === null ? null : visible(cell)));
  const look = (text: Cell) => text && (isAscii(text) ? text : text.normalize().replaceAll('\ufe0f', ''));
  if (before === null || after === null || look(a) !== look(b)) return [a, b];
  return [before.replace(/[^ -[\]-~]/gu, escaped), after.replace(/[^ -[\]-~]/gu, escaped)];
}

/** Such text has only one Unicode form, and the first call of `normalize` is slow. */
export function isAscii(text: string): boolean {
  return !/[^ -~]/.test(text);
}

function escaped(character: string): string {
  const hex = (character.codePointAt(0) as number).toString(16).padStart(4, '0');
  return ESCAPES[character] ?? (hex.length > 4 ? `\\u{${hex}}` : `\\u${hex}`);
}
