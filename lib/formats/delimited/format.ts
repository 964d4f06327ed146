import { badOption, quote } from '../../errors.js';
import { BlockReader } from '../blocks.js';
import type { Format } from '../format.js';
import { delimitedBoundaries } from './boundaries.js';
import { DelimitedEncoder } from './encoder.js';
import { readHeader } from './header.js';

export function delimitedFormat(usualDelimiter: string, extensions: readonly string[]): Format {
  return {
    extensions,
    async read(bytes, { delimiter = usualDelimiter, header = true }) {
      const blocks = new BlockReader(bytes);
      const { layout, firstLine } = await readHeader(blocks, delimiterByte(delimiter), header);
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
