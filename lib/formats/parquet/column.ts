import type { ColumnMetaData, DecodedArray, RowGroup, SchemaTree } from 'hyparquet';
import { assembleColumn } from 'hyparquet/src/assemble.js';
import { parquetHeader, readColumn, readPage } from 'hyparquet/src/column.js';
import { convert } from 'hyparquet/src/convert.js';
import { getTreePath, isFlatColumn } from 'hyparquet/src/schema.js';
import { decompressLz4Raw, compressors as packaged } from 'hyparquet-compressors';
import { checkPartSize } from '../../limits.js';
import type { Seekable } from '../seekable.js';
import { isPlainText, textRuns } from './text-page.js';
import { EXACT_PARSERS, type LeafReading, leafReading } from './values.js';

/** Enough for the header of a page, unless it has statistics of very long values. */
const HEADER_BYTES = 16 * 1024;
/** What a value takes in an array, at the least. */
const VALUE_BYTES = 8;

const compressors = {
  ...packaged,
  // The package fails on an empty page, such as the dictionary of a column of nulls.
  LZ4_RAW: (input: Uint8Array, length: number) => (length === 0 ? new Uint8Array() : decompressLz4Raw(input, length)),
};

type Leaf = ReturnType<typeof leafOf>;

/** The values of one column in one row group, in runs. A flat column is read a page at a time. */
export function* columnRuns(
  file: Seekable,
  schema: SchemaTree,
  column: SchemaTree,
  group: RowGroup,
): Generator<ArrayLike<unknown>> {
  const chunks = group.columns.map((chunk) => chunk.meta_data as ColumnMetaData);
  const leaves = chunks
    .filter((chunk) => chunk.path_in_schema[0] === column.element.name)
    .map((chunk) => leafOf(schema, chunk));
  if (isFlatColumn([schema, column])) yield* pages(file, leaves[0]);
  else yield assemble(file, column, leaves, Number(group.num_rows));
}

function leafOf(schema: SchemaTree, chunk: ColumnMetaData) {
  const { path_in_schema: pathInSchema, type, codec } = chunk;
  const schemaPath = getTreePath(schema, pathInSchema);
  const { element, finish } = leafReading(schemaPath[schemaPath.length - 1].element);
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  const decoder = { pathInSchema, type, codec, element, schemaPath, parsers: EXACT_PARSERS, compressors, utf8: false };
  return { chunk, decoder, finish, start, end: start + Number(chunk.total_compressed_size) };
}

function readerOf(bytes: Buffer) {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
}

function* pages(file: Seekable, { decoder, finish, start, end }: Leaf): Generator<ArrayLike<unknown>> {
  let dictionary: DecodedArray | undefined;
  for (let at = start; at < end; ) {
    const { header, length } = headerAt(file, at, end);
    const { num_values: count = 0 } =
      header.data_page_header ?? header.data_page_header_v2 ?? header.dictionary_page_header ?? {};
    checkPartSize('a page of this file', Math.max(header.uncompressed_page_size, count * VALUE_BYTES));
    const from = at + length;
    at = from + Math.max(header.compressed_page_size, 0);
    const content = file.slice(from, at);
    if (isPlainText(header, decoder)) {
      yield* textRuns(content, header, decoder);
      continue;
    }
    const { data = [] } = readPage(readerOf(content), header, decoder, dictionary, 0);
    if (header.type === 'DICTIONARY_PAGE') dictionary = convert(data, decoder);
    else if (data.length > 0) yield finished(data, finish);
  }
}

function headerAt(file: Seekable, start: number, end: number) {
  for (let size = HEADER_BYTES; ; size *= 16) {
    const reader = readerOf(file.slice(start, Math.min(start + size, end)));
    try {
      return { header: parquetHeader(reader), length: reader.offset };
    } catch (error) {
      if (start + size >= end) throw error;
    }
  }
}

function assemble(file: Seekable, column: SchemaTree, leaves: Leaf[], rows: number): unknown[] {
  const parts = leaves.map(({ chunk, decoder, finish, start, end }) => {
    const size = Math.max(Number(chunk.total_uncompressed_size), Number(chunk.num_values) * VALUE_BYTES);
    checkPartSize('a nested column of this file', size);
    const part = readColumn(
      readerOf(file.slice(start, end)),
      { groupStart: 0, selectStart: 0, selectEnd: rows, groupRows: rows },
      decoder,
    );
    return [
      decoder.pathInSchema.join('.'),
      { ...part, data: part.data.map((data) => finished(data, finish)) },
    ] as const;
  });
  return assembleColumn(column, new Map(parts), EXACT_PARSERS, 0, rows);
}

function finished(data: DecodedArray, finish: LeafReading['finish']): DecodedArray {
  if (!finish) return data;
  const values = new Array(data.length);
  for (let at = 0; at < data.length; at++) values[at] = data[at] === null ? null : finish(data[at] as never);
  return values;
}
