import { decompressPage } from 'hyparquet/src/datapage.js';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import type { ColumnDecoder, PageHeader } from 'hyparquet/src/types.js';
import { EXACT_PARSERS } from './values.js';

const RUN_VALUES = 512;

/** Whether this is the usual page of a flat column of text that has no dictionary. */
export function isPlainText({ data_page_header: page }: PageHeader, { element }: ColumnDecoder): boolean {
  const levels = element.repetition_type === 'REQUIRED' || page?.definition_level_encoding === 'RLE';
  return page?.encoding === 'PLAIN' && levels && element.type === 'BYTE_ARRAY' && element.converted_type === 'UTF8';
}

/**
 * The strings of such a page, in short runs. hyparquet would make all at once, which can be a hundred thousand:
 * they would outlive the young generation, and collecting them would cost more than reading them.
 */
export function* textRuns(compressed: Buffer, header: PageHeader, decoder: ColumnDecoder): Generator<unknown[]> {
  const { buffer, byteOffset, length } = decompressPage(
    compressed,
    header.uncompressed_page_size,
    decoder.codec,
    decoder.compressors,
  );
  const bytes = Buffer.from(buffer, byteOffset, length);
  const reader = { view: new DataView(buffer, byteOffset, length), offset: 0 };
  const isPresent = new Uint8Array(header.data_page_header?.num_values ?? 0);
  if (decoder.element.repetition_type === 'REQUIRED') isPresent.fill(1);
  else readRleBitPackedHybrid(reader, 1, isPresent);

  function nextText(): string {
    const start = reader.offset + 4;
    const end = start + reader.view.getUint32(reader.offset, true);
    if (end > length) throw new Error('a string runs past its page');
    reader.offset = end;
    const text = bytes.toString('utf8', start, end);
    return text.includes('\ufffd') ? EXACT_PARSERS.stringFromBytes(bytes.subarray(start, end)) : text;
  }

  for (let at = 0; at < isPresent.length; ) {
    const run = new Array(Math.min(RUN_VALUES, isPresent.length - at));
    for (let index = 0; index < run.length; index++) run[index] = isPresent[at++] ? nextText() : null;
    yield run;
  }
}
