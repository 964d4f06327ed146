import { extname } from 'node:path';
import { badFile, badOption, oneOf } from '../errors.js';
import { type FreshBytes, fileBytes } from './bytes.js';
import { delimitedFormat } from './delimited/format.js';
import { decoded } from './encoding.js';
import { type Format, type FormatName, GZIP_EXTENSION, type ReadOptions } from './format.js';
import type { Input, OpenContext, Source } from './input.js';
import { jsonFormat, ndjsonFormat } from './json/format.js';
import { linesFormat } from './lines.js';
import { signatureOf, unzipped } from './signature.js';
import { streamedBytes } from './streamed-bytes.js';
import { WorkbookEncoder } from './workbook/encoder.js';

const FORMATS: Record<FormatName, Format> = {
  csv: delimitedFormat(',', ['.csv']),
  tsv: delimitedFormat('\t', ['.tsv', '.tab', '.txt']),
  ndjson: ndjsonFormat,
  json: jsonFormat,
  lines: linesFormat,
  xlsx: {
    ...binaryFormat(['.xlsx', '.xlsm'], () => import('./workbook/xlsx.js')),
    encoder: (options) => new WorkbookEncoder(options),
  },
  xls: binaryFormat(['.xls'], () => import('./workbook/xls.js')),
  parquet: binaryFormat(['.parquet', '.pq'], () => import('./parquet/read.js')),
};

export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];

/** A format whose reader loads on demand, and which cannot be written. */
function binaryFormat(extensions: string[], load: () => Promise<Pick<Format, 'read'>>): Format {
  return {
    extensions,
    isText: false,
    read: async (...input) => (await load()).read(...input),
    encoder() {
      throw badOption(`${extensions[0]} files can be read, but not written. Write .csv, .ndjson or .xlsx.`);
    },
  };
}

/** The format that the path's extension names, if any. A last .gz is passed over. */
export function formatOfPath(path: string): FormatName | undefined {
  const extension = extname(path.replace(GZIP_EXTENSION, '')).toLowerCase();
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
      const { scope } = context;
      const bytes = typeof from === 'string' ? fileBytes(from, scope) : streamedBytes(from, scope);
      if (GZIP_EXTENSION.test(file ?? '') && (await bytes.peek(1)).length === 0) {
        throw badFile('the file is empty, where gzip data was expected. Export it again.');
      }
      return readContent(await unzipped(bytes, scope), format, options, context);
    },
  };
}

/** A binary format's signature counts for more than the format that was named. */
async function readContent(
  bytes: FreshBytes,
  named: Format,
  options: ReadOptions,
  context: OpenContext,
): Promise<Input> {
  const signature = await signatureOf(bytes);
  if (signature === 'gzip') throw badFile('this is gzip inside gzip. Unpack it once.');
  if (signature) return FORMATS[signature].read(bytes, options, context);
  if (named.isText) return named.read(await decoded(bytes, options.encoding, context.scope), options, context);
  throw badFile(
    (await bytes.peek(1)).length === 0
      ? 'the file is empty. Export it again.'
      : `this is not a real ${named.extensions[0]} file. If it holds text, name its "format", as in --format csv; if it is a web page or XML, save it as .xlsx.`,
  );
}
