import { checkPartSize } from '../../limits.js';
import type { Part } from './archive.js';
import { builtInFormat, EXACT_FORMAT, type NumberReader, numberReader } from './cells.js';
import { readXml, TextGatherer, unescapeXml } from './xml.js';

export interface CellStyle {
  readNumber: NumberReader;
  isExact: boolean;
}

/** What the sheets of a workbook refer to by index. */
export interface Shared {
  strings: string[];
  styles: CellStyle[];
}

// About what each takes in memory, however short it is.
const STRING_BYTES = 64;
const STYLE_BYTES = 512;
const USUAL_STRING = /\s*<si><t(?: xml:space="preserve")?>([^<]*)<\/t><\/si>/y;

export async function readStrings(part: Part | undefined): Promise<string[]> {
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

export async function readStyles(part: Part | undefined, from1904: boolean): Promise<CellStyle[]> {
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
