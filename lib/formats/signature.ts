import { badFile } from '../errors.js';
import type { Scope } from '../scope.js';
import type { FreshBytes } from './bytes.js';
import { READ_AHEAD, streamedBytes } from './streamed-bytes.js';

// Each key is the first bytes of a file, as Latin-1. None can begin ordinary text.
const READABLE = {
  '\x1f\x8b': 'gzip',
  'PK\x03\x04': 'xlsx',
  '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1': 'xls',
  'PAR1\x15': 'parquet',
} as const;

const UNREADABLE = {
  '\x28\xb5\x2f\xfd': 'compressed with Zstandard. Unpack it, or use gzip',
  '\xfd7zXZ\0': 'compressed with xz. Unpack it, or use gzip',
  BZh91AY: 'compressed with bzip2. Unpack it, or use gzip',
  '7z\xbc\xaf': 'a 7-Zip archive. Unpack it',
  '%PDF-': 'a PDF document. Export the table as CSV or .xlsx',
  'SQLite format 3\0': 'a SQLite database. Give it as sqlite:FILE',
  '\xff\xfe\0\0': 'text in UTF-32. Save it in the UTF-8 encoding',
};

/** What the input is by its first bytes, if they say. Throws for a kind that cannot be read. */
export async function signatureOf(bytes: FreshBytes): Promise<(typeof READABLE)[keyof typeof READABLE] | undefined> {
  const unreadable = await lookUpStart(bytes, UNREADABLE);
  if (unreadable) throw badFile(`this is ${unreadable}.`);
  return lookUpStart(bytes, READABLE);
}

/** The value whose key the input begins with. It waits for a byte only while some key may still match. */
export async function lookUpStart<T>(bytes: FreshBytes, table: Record<string, T>): Promise<T | undefined> {
  const keys = Object.keys(table);
  for (let count = 1; ; count++) {
    const start = (await bytes.peek(count)).toString('latin1');
    if (keys.includes(start)) return table[start];
    if (start.length < count || !keys.some((key) => key.startsWith(start))) return undefined;
  }
}

/** What gzip holds, or any other bytes as they are. */
export async function unzipped(bytes: FreshBytes, scope: Scope): Promise<FreshBytes> {
  return (await signatureOf(bytes)) === 'gzip'
    ? streamedBytes((await import('./gzip.js')).gunzip(bytes), scope)
    : bytes;
}

/** The start of a text as Latin-1, past any BOM and white space: enough to match `enough`, within a fixed limit. */
export async function peekUntil(bytes: FreshBytes, enough: RegExp): Promise<string> {
  for (let count = 1; ; ) {
    const start = await bytes.peek(count, Math.min(count * 2 + 4096, READ_AHEAD));
    const text = start.toString('latin1').replace(/^(?:\xef(?:\xbb\xbf?)?)?[ \t\r\n]*/, '');
    if (enough.test(text) || start.length < count || start.length === READ_AHEAD) return text;
    // Past the length of an ordinary row it doubles, or looking again and again would be quadratic.
    count = Math.min(start.length < 16_384 ? start.length + 1 : start.length * 2, READ_AHEAD);
  }
}
