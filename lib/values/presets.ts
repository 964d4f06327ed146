import { badOption, oneOf, quote } from '../errors.js';
import { CHANGE_COLUMN, CHANGE_TYPES, type ChangeType } from './change.js';
import { isPlainObject } from './fields.js';

export type Codes = Record<ChangeType, string | number>;

/** How a flat row says what type of change it is. */
export interface Coding {
  column: string;
  codes: Codes;
  /** Whether the column comes before the others, or else after them. */
  codeFirst: boolean;
  /** Whether identical rows are put out unless `include` says otherwise. */
  keepsIdentical: boolean;
}

const PLAIN: Coding = {
  column: CHANGE_COLUMN,
  codes: { added: 'added', removed: 'removed', changed: 'changed', identical: 'identical' },
  codeFirst: true,
  keepsIdentical: false,
};

const PRESETS = {
  'datastage-difference': {
    column: 'diff',
    codes: { added: 0, removed: 1, changed: 3, identical: 2 },
    keepsIdentical: true,
  },
  'datastage-capture': {
    column: 'change_code',
    codes: { added: 1, removed: 2, changed: 3, identical: 0 },
    keepsIdentical: false,
  },
  finedatalink: {
    column: 'fdl_comparison_type',
    codes: { added: 'Added', removed: 'Removed', changed: 'Changed', identical: 'Identical' },
    keepsIdentical: true,
  },
  hop: {
    column: 'flagfield',
    codes: { added: 'new', removed: 'deleted', changed: 'changed', identical: 'identical' },
    keepsIdentical: true,
  },
};

export type PresetName = keyof typeof PRESETS;
export const PRESET_NAMES = Object.keys(PRESETS) as PresetName[];

export interface CodingOptions {
  /** The code column and codes of another tool. */
  preset?: PresetName;
  /** The name of the code column. */
  column?: string;
  /** Codes in place of the usual ones. */
  codes?: Readonly<Partial<Codes>>;
}

export function checkCoding({ preset, column, codes = {} }: CodingOptions): Coding {
  const usual =
    preset === undefined ? PLAIN : { ...PRESETS[oneOf('"preset"', preset, PRESET_NAMES)], codeFirst: false };
  if (column !== undefined && (typeof column !== 'string' || column === '')) {
    throw badOption('"column" must be a name, as in "change".');
  }
  if (!isPlainObject(codes)) throw badOption('"codes" must be an object, as in { added: "I", removed: "D" }.');
  const coding = { ...usual, column: column ?? usual.column, codes: { ...usual.codes } };
  for (const [name, code] of Object.entries(codes)) {
    const type = oneOf('A name in "codes"', name, CHANGE_TYPES);
    if (typeof code === 'string' ? code === '' : !Number.isFinite(code)) {
      throw badOption(`the code for ${type} cannot be ${quote(code)}. Give a number or some text.`);
    }
    coding.codes[type] = code as string | number;
  }
  return coding;
}
