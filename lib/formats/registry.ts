import { extname } from 'node:path';
import { oneOf } from '../errors.js';
import { fileBytes } from './bytes.js';
import { delimitedFormat } from './delimited/format.js';
import type { Format, FormatName, ReadOptions } from './format.js';
import type { Source } from './input.js';
import { jsonFormat, ndjsonFormat } from './json/format.js';
import { linesFormat } from './lines.js';
import { streamedBytes } from './streamed-bytes.js';

const FORMATS: Record<FormatName, Format> = {
  csv: delimitedFormat(',', ['.csv']),
  tsv: delimitedFormat('\t', ['.tsv', '.tab', '.txt']),
  ndjson: ndjsonFormat,
  json: jsonFormat,
  lines: linesFormat,
};

export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];

/** The format that the path's extension names, if any. */
export function formatOfPath(path: string): FormatName | undefined {
  const extension = extname(path).toLowerCase();
  return FORMAT_NAMES.find((name) => FORMATS[name].extensions.includes(extension));
}

export function formatNamed(name: unknown): Format {
  return FORMATS[oneOf('"format"', name, FORMAT_NAMES)];
}

/** The rows of a file, or of a stream of bytes. Where nothing names a format, it is CSV. */
export function byteSource(
  from: string | AsyncIterable<Uint8Array | string>,
  options: ReadOptions,
  file?: string,
): Source {
  const format = formatNamed(options.format ?? formatOfPath(file ?? '') ?? 'csv');
  return {
    file,
    async open(context) {
      const bytes = typeof from === 'string' ? fileBytes(from, context.scope) : streamedBytes(from, context.scope);
      return format.read(bytes, options, context);
    },
  };
}
