import { Page } from '../../batch/page.js';
import { locate, quote, RowdiffError } from '../../errors.js';
import { MAX_COLUMNS, tooManyColumns } from '../../limits.js';
import { type BlockReader, CR, LF } from '../blocks.js';
import { findInvalidLine, invalidUtf8 } from '../utf8.js';
import { delimitedBoundaries } from './boundaries.js';
import { Cells, type DelimitedLayout, type Dialect, isBlank } from './cells.js';

interface FirstRow {
  names: string[];
  start: number;
  /** Past its line end. */
  end: number;
  line: number;
  nextLine: number;
}

/** Reads the header off the start of `blocks`, and leaves them at the first row of data. */
export async function readHeader(
  blocks: BlockReader,
  delimiter: number,
  hasHeader: boolean,
): Promise<{ layout: DelimitedLayout; firstLine: number }> {
  await blocks.skipByteOrderMark();
  const dialect = { delimiter, newline: LF, padded: false };
  blocks.boundaries = delimitedBoundaries(dialect);
  let first: FirstRow | undefined;
  for (let more = true; !first && more; ) {
    first = firstRow(blocks, dialect);
    more = !blocks.source.ended;
    if (!first && more) await blocks.extend();
  }
  if (!first) {
    throw new RowdiffError(
      'BAD_HEADER',
      'the input is empty, where a header was expected. Export it again; a table with no rows still has its header.',
    );
  }
  blocks.skip(hasHeader ? first.end : first.start);
  const names = hasHeader ? first.names : first.names.map((_, cell) => String(cell + 1));
  const columns = names.slice(0, Math.max(names.findLastIndex(Boolean), 0) + 1);
  checkUnique(columns, first.line);
  const layout: DelimitedLayout = { kind: 'delimited', ...dialect, columns, spare: names.length - columns.length };
  return { layout, firstLine: hasHeader ? first.nextLine : first.line };
}

/** The first row that is not empty, if all of it has been read. */
function firstRow({ page: read, boundaries, source }: BlockReader, dialect: Dialect): FirstRow | undefined {
  const page = Page.allocate(read.length + 1);
  page.appendBytes(read.used());
  if (source.ended) page.appendByte(dialect.newline);
  else page.length = boundaries.lastRowEnd(page.bytes, 0, page.length);
  for (let start = 0, line = 1; start < page.length; line++) {
    const lineEnd = page.bytes.indexOf(dialect.newline, start);
    if (!isBlank(dialect, page.bytes, start, lineEnd)) return splitRow(page, start, line, dialect, read.length);
    start = lineEnd + 1;
  }
  return undefined;
}

function splitRow(page: Page, start: number, line: number, dialect: Dialect, length: number): FirstRow {
  try {
    const counter = new Cells(dialect, 0);
    const end = counter.scan(page, start, page.length, 0);
    if (counter.count > MAX_COLUMNS) throw tooManyColumns();
    const invalid = findInvalidLine(page.bytes.subarray(start, end), dialect.newline);
    if (invalid) throw invalidUtf8(line + invalid.line);
    const cells = new Cells(dialect, counter.count);
    cells.scan(page, start, page.length, counter.count);
    if (cells.breaks === 0 && page.bytes.subarray(start, end - 1).includes(CR)) {
      throw new RowdiffError('BAD_HEADER', 'lines end in a bare CR. Save the file with LF or CRLF line ends.');
    }
    const names = Array.from({ length: cells.count }, (_, cell) => cells.text(cell) ?? '');
    return { names, start, end: Math.min(end + 1, length), line, nextLine: line + cells.breaks + 1 };
  } catch (error) {
    throw locate(error, { line });
  }
}

function checkUnique(columns: readonly string[], line: number): void {
  const seen = new Set<string>();
  for (const name of columns) {
    if (seen.has(name)) {
      const cure = 'Rename one of them, or read the file with "header: false" (--no-header).';
      throw new RowdiffError('BAD_HEADER', `the header has two columns named ${quote(name)}. ${cure}`, { line });
    }
    seen.add(name);
  }
}
