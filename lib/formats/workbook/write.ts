import { Readable } from 'node:stream';
import { escapeXml, type SheetWriter } from './sheet-writer.js';
import { stylesXml } from './styles.js';

const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MEDIA = 'application/vnd.openxmlformats-';
/** On a sheet's XML, zlib's default level takes several times as long, and saves little. */
const ENTRY_OPTIONS = { mtime: new Date(1980, 0), forceDosTimestamp: true, compressionLevel: 3 };

type Pieces = Iterable<Buffer | string>;

/** The bytes of an .xlsx file with these sheets. The same sheets always give the same bytes. */
export async function* workbookBytes(sheets: readonly SheetWriter[]): AsyncGenerator<Uint8Array> {
  const { default: yazl } = await import('yazl');
  const zip = new yazl.ZipFile();
  const output = zip.outputStream as Readable;
  const fail = (error: Error) => output.destroy(error);
  zip.on('error', fail);
  for (const [path, pieces] of Object.entries(partsOf(sheets))) {
    zip.addReadStreamLazy(path, ENTRY_OPTIONS, (give) =>
      give(null, Readable.from(pieces, { objectMode: false }).on('error', fail)),
    );
  }
  zip.end();
  yield* output;
}

function partsOf(sheets: readonly SheetWriter[]): Record<string, Pieces> {
  const parts = [
    ...sheets.map((sheet, index) => ({
      kind: 'worksheet',
      path: `worksheets/sheet${index + 1}.xml`,
      pieces: document('worksheet', MAIN, sheet.xml()),
    })),
    { kind: 'styles', path: 'styles.xml', pieces: document('styleSheet', MAIN, [stylesXml()]) },
  ];
  const types = [{ kind: 'sheet.main', path: 'workbook.xml' }, ...parts].map(
    ({ kind, path }) =>
      `<Override PartName="/xl/${path}" ContentType="${MEDIA}officedocument.spreadsheetml.${kind}+xml"/>`,
  );
  const listed = sheets.map(
    ({ name }, index) =>
      `<sheet xmlns:r="${RELATIONS}" name="${escapeXml(name)}" sheetId="${index + 1}" r:id="rId${index + 1}"/>`,
  );
  return {
    '[Content_Types].xml': document('Types', `${SCHEMAS}/package/2006/content-types`, [
      `<Default Extension="rels" ContentType="${MEDIA}package.relationships+xml"/>`,
      '<Default Extension="xml" ContentType="application/xml"/>',
      ...types,
    ]),
    '_rels/.rels': relations([{ kind: 'officeDocument', path: 'xl/workbook.xml' }]),
    'xl/workbook.xml': document('workbook', MAIN, [
      '<bookViews><workbookView/></bookViews><sheets>',
      ...listed,
      '</sheets>',
    ]),
    'xl/_rels/workbook.xml.rels': relations(parts),
    ...Object.fromEntries(parts.map(({ path, pieces }) => [`xl/${path}`, pieces])),
  };
}

function relations(targets: { kind: string; path: string }[]): Pieces {
  const items = targets.map(
    ({ kind, path }, index) => `<Relationship Id="rId${index + 1}" Type="${RELATIONS}/${kind}" Target="${path}"/>`,
  );
  return document('Relationships', `${SCHEMAS}/package/2006/relationships`, items);
}

function* document(root: string, namespace: string, content: Pieces): Pieces {
  yield `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<${root} xmlns="${namespace}">`;
  yield* content;
  yield `</${root}>`;
}
