import { BlockReader } from '../blocks.js';
import type { FreshBytes } from '../bytes.js';
import type { Format } from '../format.js';
import type { Input } from '../input.js';
import { READ_AHEAD } from '../streamed-bytes.js';
import { readJsonArray } from './array.js';
import { JsonEncoder } from './encoder.js';

export const ndjsonFormat: Format = {
  extensions: ['.ndjson', '.jsonl'],
  isText: true,
  read: async (bytes) =>
    /^\[\s*[{\]]/.test(await peekUntil(bytes, /^[^[]|^\[\s*\S/)) ? readArray(bytes) : readLines(bytes),
  encoder: () => new JsonEncoder(false),
};

export const jsonFormat: Format = {
  extensions: ['.json'],
  isText: true,
  read: async (bytes, { path }) => (!path && (await holdsLines(bytes)) ? readLines(bytes) : readArray(bytes, path)),
  encoder: () => new JsonEncoder(true),
};

async function readLines(bytes: FreshBytes): Promise<Input> {
  const blocks = new BlockReader(bytes);
  await blocks.skipByteOrderMark();
  return { layout: { kind: 'ndjson' }, blocks, firstLine: 1, typed: true, stored: true };
}

function readArray(bytes: FreshBytes, path?: string): Input {
  const batches = readJsonArray(bytes, path);
  const read = async () => (await batches.next()).value;
  return { layout: { kind: 'objects' }, typed: true, stored: true, unit: 'line', read };
}

/** Whether an object is all of the first line, and is a row: another follows, or it has no array that could hold rows. */
async function holdsLines(bytes: FreshBytes): Promise<boolean> {
  const start = await peekUntil(bytes, /^[^{]|\n\s*\S/);
  const [first] = start.split('\n', 1);
  if (!first.startsWith('{') || !first.trimEnd().endsWith('}')) return false;
  const rest = start.slice(first.length).trim();
  return rest === '' ? !first.includes('[') : rest.startsWith('{');
}

/** The start of the text, past any white space: as much as it takes to match `enough`, within a fixed limit. */
async function peekUntil(bytes: FreshBytes, enough: RegExp): Promise<string> {
  // Past the length of an ordinary row it doubles, or looking again and again would be quadratic.
  for (let count = 1; ; count = Math.min(count < 1024 ? count + 1 : count * 2, READ_AHEAD)) {
    const start = await bytes.peek(count);
    const text = start
      .toString('latin1')
      .replace(/^\xef(?:\xbb\xbf?)?/, '')
      .trimStart();
    if (enough.test(text) || start.length < count || count === READ_AHEAD) return text;
  }
}
