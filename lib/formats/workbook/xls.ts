import { createRequire } from 'node:module';
import type { CellObject, WorkBook } from '@e965/xlsx';
import { causeOf, damagedFile, RowdiffError } from '../../errors.js';
import { checkPartSize } from '../../limits.js';
import type { Format } from '../format.js';
import { seekable } from '../seekable.js';
import { isBlank, type NumberReader, numberReader } from './cells.js';
import { encrypted, readTable, type Sheet, type SheetRow } from './table.js';

type SheetJs = typeof import('@e965/xlsx');

const SHEETJS = '@e965/xlsx';
const BATCH_ROWS = 1024;
/** An encrypted .xlsx comes in the container of an .xls, with a stream of this name. */
const ENCRYPTED_PACKAGE = Buffer.from('EncryptedPackage', 'utf16le');

export const read: Format['read'] = async (bytes, options, context) => {
  const file = await seekable(bytes, options.tempDir, context.scope);
  checkPartSize('this workbook', file.size);
  const content = file.slice(0, file.size);
  if (content.includes(ENCRYPTED_PACKAGE)) throw encrypted();
  return readTable(sheetsOf(parse(loadSheetJs(), content)), options, context);
};

function loadSheetJs(): SheetJs {
  try {
    // Only its CommonJS build brings the code pages of old workbooks.
    return createRequire(import.meta.url)(SHEETJS);
  } catch (cause) {
    const problem = `reading .xls takes the package ${SHEETJS}. Run "npm install ${SHEETJS}" where rowdiff is installed, or save the file as .xlsx.`;
    throw new RowdiffError('MISSING_PACKAGE', problem, {}, { cause });
  }
}

function parse(sheetJs: SheetJs, content: Buffer): WorkBook {
  try {
    // SheetJS would give the rows that are left of a file that is cut short.
    const { FileIndex: streams } = sheetJs.CFB.read(content, { type: 'buffer' });
    for (const { name, size, content: found } of streams) {
      if (/^(?:Work)?book$/i.test(name) && found.length < size) throw new Error('it ends too soon');
    }
    return sheetJs.read(content, { dense: true, cellNF: true, cellFormula: false, cellHTML: false });
  } catch (cause) {
    throw /password|encrypt/i.test(causeOf(cause)) ? encrypted() : damagedFile('workbook', cause);
  }
}

function sheetsOf({ SheetNames, Sheets, Workbook }: WorkBook): Sheet[] {
  const readers = new Map<string, NumberReader>();

  function cellValue({ t: type, v: value, z, w: shown = '' }: CellObject): unknown {
    if (type === 'e') return shown;
    if (type !== 'n') return value === '' ? undefined : value;
    // The date formats that are built into Asian editions come without a code, and show only in the text.
    const format = String(z ?? (shown.includes('/') ? 'y-m-d' : shown.includes(':') ? 'h:mm' : ''));
    if (!readers.has(format)) readers.set(format, numberReader(format, Boolean(Workbook?.WBProps?.date1904)));
    return readers.get(format)?.(value as number);
  }

  return SheetNames.map((name, index) => ({
    name,
    isHidden: Boolean(Workbook?.Sheets?.[index]?.Hidden),
    async *rows() {
      if (!Sheets[name]) throw damagedFile('workbook', new Error(`the sheet ${name} is missing`));
      // SheetJS gives a chart the points that it shows as cells.
      if (Sheets[name]['!type'] === 'chart') return;
      const grid: CellObject[][] = Sheets[name]['!data'] ?? [];
      for (let start = 0; start < grid.length; start += BATCH_ROWS) {
        const rows = grid.slice(start, start + BATCH_ROWS);
        yield rows
          .map((cells, at): SheetRow => ({ line: start + at + 1, values: cells.map(cellValue) }))
          .filter(({ values }) => !values.every(isBlank));
      }
    },
  }));
}
