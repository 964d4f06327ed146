import { once } from 'node:events';
import { LF } from '../batch/ascii.js';
import { Page } from '../batch/page.js';
import { locate, quote, RowdiffError } from '../errors.js';
import { rowTooLarge } from '../limits.js';
import type { Fields } from '../values/fields.js';
import { toText } from '../values/json.js';
import { BlockReader } from './blocks.js';
import { Encoder } from './encoder.js';
import type { Format } from './format.js';
import { mendLineEnds } from './line-ends.js';
import { findInvalidLine, invalidUtf8 } from './utf8.js';

const ONLY_RETURNS = /^[^\r\n]*\r[^\n]*$/;

class LinesEncoder extends Encoder {
  readonly tabular = true;

  write(row: Fields): void {
    const values = Object.values(row).map((value) => toText(value ?? ''));
    const line = values.join('\t');
    if (line.includes('\n')) {
      throw new RowdiffError(
        'BAD_ROW',
        `${quote(line)} holds a line break, and cannot be one line. Write CSV or NDJSON.`,
      );
    }
    this.page.appendString(`${line}\n`);
  }
}

/** Plain lines: one column, `line`. Rows with more columns are written with tabs between them. */
export const linesFormat: Format = {
  extensions: [],
  isText: true,
  async read(bytes, _options, { scope }) {
    const { default: split } = await import('split2');
    const blocks = new BlockReader(await mendLineEnds(bytes, ONLY_RETURNS, '\r', scope, /\n/));
    await blocks.skipByteOrderMark();
    let firstLine = 1;
    return {
      layout: { kind: 'objects' },
      typed: false,
      stored: true,
      columns: ['line'],
      unit: 'line',
      async read() {
        const block = await blocks.next();
        if (!block) return undefined;
        if (block.oversize) throw locate(rowTooLarge(), { line: firstLine });
        const text = new Page(block).used();
        const invalid = findInvalidLine(text, LF);
        if (invalid) throw invalidUtf8(firstLine + invalid.line);
        const rows: Fields[] = [];
        const lines = split().on('data', (line: string) => rows.push({ line: line || null }));
        await once(lines.end(text), 'end');
        blocks.release(block);
        firstLine += rows.length;
        return { rows };
      },
    };
  },
  encoder: () => new LinesEncoder(),
};
