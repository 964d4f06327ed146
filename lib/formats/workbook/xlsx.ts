import { posix } from 'node:path';
import { badFile, damagedFile } from '../../errors.js';
import { checkPartSize } from '../../limits.js';
import type { Format } from '../format.js';
import { seekable } from '../seekable.js';
import { openArchive, type Part } from './archive.js';
import { builtInFormat, EXACT_FORMAT, numberReader } from './cells.js';
import { type CellStyle, sheetRows } from './sheet.js';
import { readTable, type Sheet } from './table.js';
import { readXml, TextGatherer, unescapeXml } from './xml.js';

// About what each takes in memory, however short it is.
const STRING_BYTES = 64;
const STYLE_BYTES = 512;
const USUAL_STRING = /\s*<si><t(?: xml:space="preserve")?>([^<]*)<\/t><\/si>/y;

type Parts = Map<string, Part>;

interface Relation {
  id: string;
  /** The last word of its type, such as "worksheet". */
  kind: string;
  path: string;
}

export const read: Format['read'] = async (bytes, options, { scope, keyNames }) => {
  const file = await seekable(bytes, options.tempDir, scope);
  try {
    return await readTable(await readSheets(await openArchive(file)), options, { keyNames, scope });
  } catch (cause) {
    throw damagedFile('workbook', cause);
  }
};

async function readSheets(parts: Parts): Promise<Sheet[]> {
  const main = (await relationsOf(parts, '')).find(({ kind }) => kind === 'officeDocument')?.path ?? '';
  if (!/workbook[^/]*\.xml$/.test(main) || !parts.has(main)) {
    throw badFile('this is a zip archive, but not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV.');
  }
  const relations = await relationsOf(parts, main);
  const listed: Record<string, string>[] = [];
  let from1904 = false;
  await readXml(parts.get(main), {
    open(tag, attributes) {
      if (tag === 'sheet') listed.push(attributes());
      if (tag === 'workbookPr') from1904 ||= ['1', 'true'].includes(attributes().date1904);
    },
  });
  const partOf = (wanted: string) => parts.get(relations.find(({ kind }) => kind === wanted)?.path ?? '');
  const shared = {
    strings: await readStrings(partOf('sharedStrings')),
    styles: await readStyles(partOf('styles'), from1904),
  };
  const paths = new Map(relations.map(({ id, path }) => [id, path]));
  return listed.map((sheet) => ({
    name: unescapeXml(sheet.name),
    isHidden: (sheet.state ?? 'visible') !== 'visible',
    rows() {
      const id = Object.entries(sheet).find(([name]) => name.endsWith(':id'))?.[1];
      const part = parts.get(paths.get(id ?? '') ?? '');
      if (!part) throw new Error(`the sheet ${sheet.name} is missing`);
      return sheetRows(part, shared);
    },
  }));
}

/** What the part at `path` refers to. The empty path is the archive itself. */
async function relationsOf(parts: Parts, path: string): Promise<Relation[]> {
  const { dir, base } = posix.parse(path);
  const relations: Relation[] = [];
  await readXml(parts.get(posix.join(dir, '_rels', `${base}.rels`)), {
    open(tag, attributes) {
      if (tag !== 'Relationship') return;
      const { Id: id, Type, Target } = attributes();
      relations.push({ id, kind: posix.basename(Type), path: posix.resolve('/', dir, Target).slice(1).toLowerCase() });
    },
  });
  return relations;
}

async function readStrings(part: Part | undefined): Promise<string[]> {
  const strings: string[] = [];
  let size = 0;
  const gatherer = new TextGatherer();
  function add(raw: string): void {
    const text = unescapeXml(raw);
    strings.push(text);
    size += text.length + STRING_BYTES;
    checkPartSize('the text of this workbook', size);
  }
  function pass(text: string, start: number): number {
    for (let at = start; ; at = USUAL_STRING.lastIndex) {
      USUAL_STRING.lastIndex = at;
      const found = USUAL_STRING.exec(text);
      if (!found) return at;
      add(found[1]);
    }
  }
  await readXml(part, {
    open: (tag) => gatherer.open(tag),
    close: (tag) => (tag === 'si' ? add(gatherer.take()) : gatherer.close(tag)),
    text: (text) => gatherer.text(text),
    shortcut: { tag: 'si', pass },
  });
  return strings;
}

async function readStyles(part: Part | undefined, from1904: boolean): Promise<CellStyle[]> {
  const formats = new Map<string, string>();
  const styles: CellStyle[] = [];
  let section = '';
  await readXml(part, {
    open(tag, attributes) {
      if (['numFmts', 'cellXfs', 'cellStyleXfs', 'dxfs'].includes(tag)) section = tag;
      if (tag === 'numFmt' && section === 'numFmts')
        formats.set(attributes().numFmtId, unescapeXml(attributes().formatCode));
      if (tag !== 'xf' || section !== 'cellXfs') return;
      const id = attributes().numFmtId;
      const format = formats.get(id) ?? builtInFormat(Number(id));
      styles.push({ readNumber: numberReader(format, from1904), isExact: format === EXACT_FORMAT });
      checkPartSize('the styles of this workbook', styles.length * STYLE_BYTES);
    },
  });
  return styles;
}
