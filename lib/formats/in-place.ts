// A file that is replaced by its own rows, sorted or changed, has to open as it did before.
import { CR } from '../batch/ascii.js';
import { Page } from '../batch/page.js';
import { badOption } from '../errors.js';
import { Scope } from '../scope.js';
import { fileBytes } from './bytes.js';
import type { Dialect } from './delimited/cells.js';
import { RowChecker } from './delimited/rows.js';
import { decoded, markedEncoding } from './encoding.js';
import type { ReadOptions } from './format.js';
import type { Input, TextInput } from './input.js';
import { seekable } from './seekable.js';
import { signatureOf, unzipped } from './signature.js';
import { READ_AHEAD } from './streamed-bytes.js';

/** An input that has been opened, with its path if it is a file. */
export interface Original {
  input: Input;
  path?: string;
  options: ReadOptions;
}

/** Turns whole rows, as an encoder writes them, into the form of the original. Give it the pieces in order. */
export type Reform = (rows: Uint8Array) => Uint8Array;

/** The parts of a workbook that hold more than the values of one sheet. */
const MORE_THAN_VALUES = /sheets\/(?!sheet1\.xml|_rels\/)[^/]|calcchain|drawing\d|comments|pivot|vbaproject/;

/** Rejects if the original, a file, holds more than can be written back. `dialect` is that of delimited output. */
export async function reformOf(original: Original, dialect?: Dialect): Promise<Reform | undefined> {
  const { tempDir, encoding, path: jsonPath = '' } = original.options;
  const scope = new Scope();
  const refuse = (what: string) =>
    badOption(`the file holds ${what}, which would be lost. Give the output another name.`);
  if (original.input.hasTitle) throw refuse('rows above its header');
  try {
    const bytes = await unzipped(fileBytes(original.path as string, scope), scope);
    if ((await signatureOf(bytes)) === 'xlsx') {
      const parts = await (await import('./workbook/archive.js')).openArchive(await seekable(bytes, tempDir, scope));
      if (MORE_THAN_VALUES.test([...parts.keys()].join())) throw refuse('other sheets, formulas, charts or notes');
    }
    if (await signatureOf(bytes)) return undefined;
    if (!dialect && /[^$.]/.test(jsonPath)) throw refuse('more than the array of rows');
    const marked = await markedEncoding(bytes);
    const text = await decoded(bytes, encoding, scope);
    const isMarked = text !== bytes || marked !== undefined;
    const top = Page.allocate();
    top.appendString(new TextDecoder().decode(await text.peek(READ_AHEAD)).replaceAll('\r\r\n', '\r\n'));
    const { above, lineEnd } = topOf(top, original);
    const encode = encoderOf(new TextDecoder(marked ?? encoding).encoding);
    let lead = isMarked ? `\ufeff${above}` : above;
    if (lead === '' && lineEnd === '\n') return undefined;
    return (rows) => {
      const piece = lead + withLineEnd(rows, lineEnd, dialect);
      lead = '';
      return encode(piece);
    };
  } finally {
    await scope.close();
  }
}

/** Node writes only Unicode. Other encodings become UTF-8, which the mark tells readers. */
function encoderOf(name: string): (text: string) => Buffer {
  if (name === 'utf-16be') return (text) => Buffer.from(text, 'utf16le').swap16();
  return (text) => Buffer.from(text, name === 'utf-16le' ? 'utf16le' : 'utf8');
}

/** What stands above the header, such as a title, and how the first row ends. */
function topOf(top: Page, { input, options }: Original): { above: string; lineEnd: string } {
  if (input.layout.kind !== 'delimited') return { above: '', lineEnd: /\r?\n/.exec(`${top.used()}`)?.[0] ?? '\n' };
  const { layout, firstLine } = input as TextInput & { layout: Dialect };
  const checker = new RowChecker(layout);
  top.appendByte(layout.newline);
  for (let start = 0, line = 1; ; ) {
    let end = top.bytes.indexOf(layout.newline, start);
    try {
      end = checker.pass(top, start, top.length);
      line += checker.breaks + 1;
    } catch {
      // A title need not be a sound row.
      line++;
    }
    if (line > firstLine || (line === firstLine && options.header !== false) || end + 1 >= top.length) {
      const lineEnd = layout.newline === CR ? '\r' : top.bytes[end - 1] === CR ? '\r\n' : '\n';
      return { above: top.bytes.toString('utf8', 0, start), lineEnd };
    }
    start = end + 1;
  }
}

/** A line break inside a cell is data, and stays as it is. */
function withLineEnd(rows: Uint8Array, lineEnd: string, dialect: Dialect | undefined): string {
  const page = Page.allocate(rows.length, false);
  page.appendBytes(rows);
  if (!dialect) return page.used().toString().replaceAll('\n', lineEnd);
  const checker = new RowChecker(dialect);
  let text = '';
  for (let start = 0, end = 0; start < page.length; start = end + 1) {
    end = checker.pass(page, start, page.length);
    text += page.bytes.toString('utf8', start, end) + lineEnd;
  }
  return text;
}
