import { Parser } from 'saxen';
import { RowdiffError } from '../../errors.js';
import type { Part } from './archive.js';

/** Tags come without their namespace. Text and attributes come as they stand in the file. */
export interface XmlHandler {
  open(tag: string, attributes: () => Record<string, string>): void;
  close?(tag: string): void;
  text?(text: string): void;
  shortcut?: Shortcut;
}

/** A faster way through a long series of elements, for those that are spelled in the usual way. */
export interface Shortcut {
  tag: string;
  /** Handles whole elements from `start`, in place of the handler, and returns the end of the last. */
  pass(text: string, start: number): number;
}

const ENTITIES: Record<string, string> = { amp: '&', apos: "'", gt: '>', lt: '<', quot: '"' };
/** The parser looks at an unfinished token anew with each piece, so a long one would take quadratic time. */
const MAX_TOKEN = 4 * 2 ** 20;

/** Parses a part, and pauses after each piece of it. */
export async function* parseXml(part: Part, handler: XmlHandler): AsyncGenerator<void> {
  const { shortcut } = handler;
  const closing = `</${shortcut?.tag}>`;
  const local = (name: string) => name.slice(name.indexOf(':') + 1);
  let sinceTag = 0;
  let hasClosed = false;
  const parser = new Parser()
    .on('openTag', (name, attributes) => {
      sinceTag = 0;
      handler.open(local(name), attributes);
    })
    .on('closeTag', (name) => {
      hasClosed = true;
      handler.close?.(local(name));
    })
    .on('warn', (warning) => {
      // The parser would go on without the attribute, and a cell would lose its type.
      if (warning.message.includes('attribute')) throw warning;
    })
    .on('text', (text) => handler.text?.(text))
    .on('cdata', (text) => handler.text?.(text.replaceAll('&', '&amp;')));
  for await (const text of part()) {
    sinceTag += text.length;
    if (sinceTag > MAX_TOKEN) throw longToken();
    let at = 0;
    for (let found = shortcut ? text.indexOf(closing) : -1; shortcut && found >= 0; found = text.indexOf(closing, at)) {
      parser.write(text.slice(at, found));
      hasClosed = false;
      parser.write(closing);
      at = found + closing.length;
      // What looks like a closing tag may be in a comment.
      if (!hasClosed) break;
      at = shortcut.pass(text, at);
    }
    parser.write(text.slice(at));
    yield;
  }
  parser.end();
}

export async function readXml(part: Part | undefined, handler: XmlHandler): Promise<void> {
  if (part) for await (const _ of parseXml(part, handler));
}

/** Resolves XML's line ends and entities, then the workbook's own escapes, such as _x000D_. */
export function unescapeXml(raw: string): string {
  if (!/[&_\r]/.test(raw)) return raw;
  return raw
    .replace(/\r\n?/g, '\n')
    .replace(/&(?:#(\d+|x[\da-fA-F]+)|(amp|apos|gt|lt|quot));/g, (_, code, name) =>
      name ? ENTITIES[name] : String.fromCodePoint(Number(`0${code}`)),
    )
    .replace(/_x([\da-fA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

/** Gathers the text of a cell or of a shared string from its runs, without the phonetic guides. */
export class TextGatherer {
  #raw = '';
  #isInText = false;
  #isInGuide = false;

  open(tag: string): void {
    if (tag === 'rPh') this.#isInGuide = true;
    this.#isInText = (tag === 'v' || tag === 't') && !this.#isInGuide;
  }

  close(tag: string): void {
    if (tag === 'rPh') this.#isInGuide = false;
    this.#isInText = false;
  }

  text(text: string): void {
    if (this.#isInText) this.#raw += text;
    if (this.#raw.length > MAX_TOKEN) throw longToken();
  }

  /** What has been gathered since the last call, still escaped. */
  take(): string {
    const raw = this.#raw;
    this.#raw = '';
    return raw;
  }
}

function longToken(): RowdiffError {
  return new RowdiffError('OVER_LIMIT', `a cell is longer than ${MAX_TOKEN / 2 ** 20} MB. Export the data as CSV.`);
}
