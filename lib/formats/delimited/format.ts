import { badOption, quote } from '../../errors.js';
import { BlockReader } from '../blocks.js';
import type { Format } from '../format.js';
import { mendLineEnds } from '../line-ends.js';
import { delimitedBoundaries } from './boundaries.js';
import { DelimitedEncoder } from './encoder.js';
import { readHeader } from './header.js';

const DELIMITERS = ['\t', ';', ',', '|'];
/** A first line as Python writes it on Windows in text mode. */
const DOUBLED_RETURN = /^[^\r\n]*\r\r\n/;

export function delimitedFormat(usualDelimiter: string, extensions: readonly string[]): Format {
  return {
    extensions,
    isText: true,
    async read(bytes, { delimiter, header = true }, { keyNames, scope }) {
      const choices = delimiter === undefined ? new Set([usualDelimiter, ...DELIMITERS]) : [delimiter];
      const delimiters = [...choices].map(delimiterByte);
      const blocks = new BlockReader(await mendLineEnds(bytes, DOUBLED_RETURN, '\r\r\n', scope));
      const { layout, firstLine } = await readHeader(blocks, { delimiters, hasHeader: header, keyNames });
      blocks.boundaries = delimitedBoundaries(layout);
      return { layout, blocks, firstLine, typed: false, stored: true, columns: layout.columns };
    },
    encoder: (options) => new DelimitedEncoder(delimiterByte(options.delimiter ?? usualDelimiter), options),
  };
}

function delimiterByte(given: string): number {
  const delimiter = given === '\\t' || given === 'tab' ? '\t' : given;
  if (/^[^"\r\n\x80-\uffff]$/.test(delimiter)) return delimiter.charCodeAt(0);
  throw badOption(
    `the delimiter cannot be ${quote(given)}. Give one ASCII character other than a quote or a line end, or "tab".`,
  );
}
