import type { Token } from 'stream-json/core/parser.js';
import { CLOSE_BRACE, COMMA, CR, LF, OPEN_BRACE } from '../../batch/ascii.js';
import { Page } from '../../batch/page.js';
import { causeOf, locate, RowdiffError } from '../../errors.js';
import { MAX_DEPTH, MAX_ROW_BYTES, rowTooLarge, tooDeep } from '../../limits.js';
import { findInvalidLine, invalidUtf8 } from '../utf8.js';
import { ItemWriter } from './items.js';
import { ArrayFinder } from './path.js';
import { INVALID, passSpace, passValue } from './syntax.js';

/** Takes the next text, or undefined at the end. */
type Tokenizer = (text?: string) => Token[];

export async function loadTokenizer(): Promise<Tokenizer> {
  const [{ jsonParser }, { none }] = await Promise.all([
    import('stream-json/core/parser.js'),
    import('stream-chain/core'),
  ]);
  const parse = jsonParser({ streamValues: false, maxDepth: Infinity, maxPackedLength: Infinity });
  return (text) => {
    try {
      const tokens = parse((text ?? none) as string) as { values: Token[] } | typeof none;
      return typeof tokens === 'symbol' ? [] : tokens.values;
    } catch (error) {
      const cause = text === undefined ? 'it is empty or ends too soon' : causeOf(error).replace(/^Parser.*?: /, '');
      throw badJson(`this is not valid JSON (${cause})`, 'Mend it, or export it again.');
    }
  };
}

/**
 * Finds the rows in the blocks of a JSON text. The tokenizer sees only what lies around the rows, and the rows that
 * are first, invalid, or split between blocks. All others are checked as bytes, which is many times as fast.
 */
export class ArrayCutter {
  readonly items = new ItemWriter();
  /** Of the last byte that has been passed. */
  line = 1;
  readonly #tokenize: Tokenizer;
  readonly #finder: ArrayFinder;
  /** The block as one line, which is what `passValue` needs. */
  readonly #flat = Page.allocate();
  #endedLine = false;
  #inArray = false;
  /** Inside a row, from 1. */
  #depth = 0;
  #rowLine = 1;
  #rowLength = 0;

  constructor(tokenize: Tokenizer, path: string) {
    this.#tokenize = tokenize;
    this.#finder = new ArrayFinder(path);
  }

  cut(page: Page): void {
    const bytes = page.used();
    const invalid = findInvalidLine(bytes, LF);
    if (invalid) throw invalidUtf8(this.line + Number(this.#endedLine) + invalid.line);
    this.#flatten(bytes);
    for (let start = 0, end = 0; start < bytes.length; start = end) {
      // The tokenizer tells no positions, so it gets no more than one line or brace at a time.
      while (end < bytes.length && !isStop(bytes[end++]));
      if (this.#endedLine) this.line++;
      this.#endedLine = bytes[end - 1] === LF;
      const wasInRow = this.#depth > 0;
      for (const token of this.#tokenize(bytes.toString('utf8', start, end))) this.#take(token);
      if (wasInRow || this.#depth > 0) this.items.copy(bytes, wasInRow ? start : end - 1, end);
      if (!wasInRow || this.#depth > 0) continue;
      this.items.close();
      end = this.#passRows(bytes, end);
    }
    this.#rowLength += bytes.length;
    if (this.#rowLength > MAX_ROW_BYTES) throw locate(rowTooLarge(), { line: this.#rowLine });
  }

  end(): void {
    for (const token of this.#tokenize()) this.#take(token);
    this.#finder.checkFound();
  }

  #take(token: Token): void {
    const { name } = token;
    if (this.#depth === 0) {
      this.#rowLength = 0;
      this.#rowLine = this.line;
      if (!this.#inArray || name === 'endArray') {
        this.#inArray = this.#finder.opensRows(token);
        return;
      }
      if (name !== 'startObject')
        throw badJson('expected each item of the array to be an object', 'Wrap each value in one.');
      this.items.open(this.line);
    }
    if (name === 'startObject' || name === 'startArray') this.#depth++;
    if (name === 'endObject' || name === 'endArray') this.#depth--;
    if (this.#depth > MAX_DEPTH + 1) throw tooDeep();
  }

  /** From the end of a row, passes all the whole and valid rows that follow, and returns the end of the last. */
  #passRows(bytes: Buffer, from: number): number {
    const flat = this.#flat;
    for (let at = from; ; ) {
      const comma = passSpace(flat.bytes, at);
      if (flat.bytes[comma] !== COMMA) return at;
      const start = passSpace(flat.bytes, comma + 1);
      const end = flat.bytes[start] === OPEN_BRACE ? this.#passRow(start) : INVALID;
      if (end === INVALID) return at;
      for (; at < start; at++) if (bytes[at] === LF) this.line++;
      this.items.open(this.line);
      this.line += this.items.copy(bytes, start, end);
      this.items.close();
      at = end;
    }
  }

  #passRow(start: number): number {
    try {
      return passValue(this.#flat, start, -1);
    } catch {
      // It is nested too deep, which the tokenizer will find on the right line.
      return INVALID;
    }
  }

  #flatten(bytes: Buffer): void {
    const flat = this.#flat;
    flat.length = 0;
    flat.appendBytes(bytes);
    for (let at = bytes.indexOf(LF); at >= 0; at = bytes.indexOf(LF, at + 1)) flat.bytes[at] = CR;
    flat.appendByte(LF);
  }
}

function isStop(byte: number): boolean {
  return byte === LF || byte === OPEN_BRACE || byte === CLOSE_BRACE;
}

function badJson(cause: string, cure: string): RowdiffError {
  return new RowdiffError('BAD_JSON', `${cause}. ${cure}`);
}
