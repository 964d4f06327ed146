import { EXACT_FORMAT } from './cells.js';

const CUSTOM_FORMATS = { day: 'yyyy\\-mm\\-dd', instant: 'yyyy\\-mm\\-dd\\ hh:mm:ss', exact: EXACT_FORMAT };
const FORMAT_IDS = { general: 0, integer: 1, text: 49, day: 164, instant: 165, exact: 166 };
const FILLS = { heading: 'FFE7E6E6', added: 'FFC6EFCE', removed: 'FFFFC7CE', changed: 'FFFFEB9C' };

export type CellFormat = keyof typeof FORMAT_IDS;
export type Highlight = keyof typeof FILLS;

const FORMATS = Object.keys(FORMAT_IDS) as CellFormat[];
const HIGHLIGHTS = [undefined, ...Object.keys(FILLS)] as (Highlight | undefined)[];

/** A cell's `s` attribute. There is a style for each format under each highlight. */
export function styleIndex(format: CellFormat, highlight: Highlight | undefined): number {
  return HIGHLIGHTS.indexOf(highlight) * FORMATS.length + FORMATS.indexOf(format);
}

export function stylesXml(): string {
  const list = (tag: string, items: string[]) => `<${tag} count="${items.length}">${items.join('')}</${tag}>`;
  const font = (weight: string) => `<font>${weight}<sz val="11"/><name val="Calibri"/></font>`;
  const formats = Object.entries(CUSTOM_FORMATS).map(
    ([name, code]) => `<numFmt numFmtId="${FORMAT_IDS[name as CellFormat]}" formatCode="${code}"/>`,
  );
  // Excel reserves the first two fills.
  const fills = [
    ...['none', 'gray125'].map((pattern) => `<fill><patternFill patternType="${pattern}"/></fill>`),
    ...Object.values(FILLS).map(
      (rgb) => `<fill><patternFill patternType="solid"><fgColor rgb="${rgb}"/></patternFill></fill>`,
    ),
  ];
  const styles = HIGHLIGHTS.flatMap((highlight, index) =>
    FORMATS.map(
      (format) =>
        `<xf numFmtId="${FORMAT_IDS[format]}" fontId="${Number(highlight === 'heading')}" fillId="${index && index + 1}" ` +
        'borderId="0" xfId="0" applyNumberFormat="1" applyFont="1" applyFill="1"/>',
    ),
  );
  return [
    list('numFmts', formats),
    list('fonts', [font(''), font('<b/>')]),
    list('fills', fills),
    list('borders', ['<border><left/><right/><top/><bottom/><diagonal/></border>']),
    list('cellStyleXfs', ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>']),
    list('cellXfs', styles),
    list('cellStyles', ['<cellStyle name="Normal" xfId="0" builtinId="0"/>']),
  ].join('');
}
