import { posix } from 'node:path';
import { badFile, damagedFile } from '../../errors.js';
import type { Format } from '../format.js';
import { seekable } from '../seekable.js';
import { openArchive, type Part } from './archive.js';
import { readStrings, readStyles } from './shared.js';
import { sheetRows } from './sheet.js';
import { readTable, type Sheet } from './table.js';
import { readXml, unescapeXml } from './xml.js';

type Parts = Map<string, Part>;

interface Relation {
  id: string;
  /** The last word of its type, such as "worksheet". */
  kind: string;
  path: string;
}

export const read: Format['read'] = async (bytes, options, context) => {
  const file = await seekable(bytes, options.tempDir, context.scope);
  try {
    return await readTable(await readSheets(await openArchive(file)), options, context);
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
