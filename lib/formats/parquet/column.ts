import { crc32 } from 'node:zlib';
import type { ColumnMetaData, DecodedArray, SchemaTree } from 'hyparquet';
import { assembleColumn } from 'hyparquet/src/assemble.js';
import { parquetHeader, readColumn, readPage } from 'hyparquet/src/column.js';
import { convert } from 'hyparquet/src/convert.js';
import { getTreePath, isFlatColumn, isMapLike } from 'hyparquet/src/schema.js';
import { checkPartSize } from '../../limits.js';
import type { Seekable } from '../seekable.js';
import { compressors } from './compressors.js';
import { MemberNames } from './member-names.js';
import { isPlainText, textRuns } from './text-page.js';
import { EXACT_PARSERS, type LeafReading, leafReading } from './values.js';
import { checkVariant } from './variant.js';

/** Enough for the header of a page, unless it has statistics of very long values. */
const HEADER_BYTES = 16 * 1024;
/** What a value takes in an array, at the least. */
const VALUE_BYTES = 8;

type Leaf = ReturnType<typeof leafOf>;

/** The values of one column in one row group, in runs. A flat column is read a page at a time. */
export function* columnRuns(
  file: Seekable,
  schema: SchemaTree,
  column: SchemaTree,
  chunks: readonly ColumnMetaData[],
  rows: number,
): Generator<ArrayLike<unknown>> {
  const leaves = chunks.map((chunk) => leafOf([schema, ...getTreePath(column, chunk.path_in_schema.slice(1))], chunk));
  if (isFlatColumn([schema, column])) yield* flatRuns(file, leaves[0]);
  else yield assemble(file, column, leaves, rows);
}

function leafOf(schemaPath: SchemaTree[], chunk: ColumnMetaData) {
  const { path_in_schema: pathInSchema, type, codec } = chunk;
  const { element, finish } = leafReading(schemaPath[schemaPath.length - 1].element);
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  const decoder = { pathInSchema, type, codec, element, schemaPath, parsers: EXACT_PARSERS, compressors, utf8: false };
  return { chunk, decoder, finish, start, end: start + Number(chunk.total_compressed_size) };
}

function readerOf(bytes: Buffer) {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
}

/** The pages of a chunk, still compressed. hyparquet checks neither their sizes nor their checksums. */
function* pages(file: Seekable, { start, end }: Leaf) {
  for (let at = start; at < end; ) {
    const { header, length } = headerAt(file, at, end);
    const { num_values: count = 0 } =
      header.data_page_header ?? header.data_page_header_v2 ?? header.dictionary_page_header ?? {};
    checkPartSize('a page of this file', Math.max(header.uncompressed_page_size, count * VALUE_BYTES));
    const from = at + length;
    at = from + Math.max(header.compressed_page_size, 0);
    const content = file.slice(from, at);
    if (header.crc !== undefined && header.crc >>> 0 !== crc32(content)) throw new Error('a page fails its checksum');
    yield { header, content };
  }
}

function* flatRuns(file: Seekable, leaf: Leaf): Generator<ArrayLike<unknown>> {
  const { decoder, finish } = leaf;
  let dictionary: DecodedArray | undefined;
  for (const { header, content } of pages(file, leaf)) {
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
  const names = new MemberNames();
  const parts = leaves.map((leaf) => {
    const { chunk, decoder, start, end } = leaf;
    const size = Math.max(Number(chunk.total_uncompressed_size), Number(chunk.num_values) * VALUE_BYTES);
    checkPartSize('a nested column of this file', size);
    for (const _checked of pages(file, leaf));
    const part = readColumn(
      readerOf(file.slice(start, end)),
      { groupStart: 0, selectStart: 0, selectEnd: rows, groupRows: rows },
      decoder,
    );
    const read = nestedFinish(leaf, names);
    return [decoder.pathInSchema.join('.'), { ...part, data: part.data.map((data) => finished(data, read)) }] as const;
  });
  return names.restore(assembleColumn(names.inSchema(column), new Map(parts), EXACT_PARSERS, 0, rows)) as unknown[];
}

function nestedFinish({ decoder: { schemaPath, element, type }, finish }: Leaf, names: MemberNames): Leaf['finish'] {
  const [map, entry, node] = schemaPath.slice(-3);
  if (isMapLike(map) && entry.children[0] === node) return (key) => names.of(finish ? finish(key) : key);
  const inVariant = schemaPath.some((step) => step.element.logical_type?.type === 'VARIANT');
  const isEncoded = inVariant && element.name === 'value' && type === 'BYTE_ARRAY';
  return isEncoded ? (bytes: Uint8Array) => checkVariant(Buffer.from(bytes)) : finish;
}

function finished(data: DecodedArray, finish: LeafReading['finish']): DecodedArray {
  if (!finish) return data;
  const values = new Array(data.length);
  for (let at = 0; at < data.length; at++) values[at] = data[at] === null ? null : finish(data[at] as never);
  return values;
}
