import type { Scope } from '../../scope.js';
import { BlockReader } from '../blocks.js';
import type { FreshBytes } from '../bytes.js';
import type { Format } from '../format.js';
import type { Input } from '../input.js';
import { mendLineEnds } from '../line-ends.js';
import { peekUntil } from '../signature.js';
import { readArray } from './array.js';
import { JsonEncoder } from './encoder.js';

export const ndjsonFormat: Format = {
  extensions: ['.ndjson', '.jsonl'],
  isText: true,
  read: async (bytes, _options, { scope }) =>
    /^\[\s*[{\]]/.test(await peekUntil(bytes, /^[^[]|^\[\s*\S/)) ? readArray(bytes, scope) : readLines(bytes, scope),
  encoder: () => new JsonEncoder(false),
};

export const jsonFormat: Format = {
  extensions: ['.json'],
  isText: true,
  read: async (bytes, { path }, { scope }) =>
    !path && (await holdsLines(bytes)) ? readLines(bytes, scope) : readArray(bytes, scope, path),
  encoder: () => new JsonEncoder(true),
};

async function readLines(bytes: FreshBytes, scope: Scope): Promise<Input> {
  const blocks = new BlockReader(await mendLineEnds(bytes, /^[^\r\n]*\}\r\{/, '\r', scope));
  await blocks.skipByteOrderMark();
  return { layout: { kind: 'ndjson' }, blocks, firstLine: 1, typed: true, stored: true };
}

/** Whether an object is all of the first line, and is a row: another follows, or it has no array that could hold rows. */
async function holdsLines(bytes: FreshBytes): Promise<boolean> {
  const start = await peekUntil(bytes, /^[^{]|\n\s*\S/);
  const [first] = start.split('\n', 1);
  if (!first.startsWith('{') || !first.trimEnd().endsWith('}')) return false;
  const rest = start.slice(first.length).trim();
  return rest === '' ? !first.includes('[') : rest.startsWith('{');
}
