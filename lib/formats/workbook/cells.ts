import { tryJson } from '../../values/json.js';
import { parseBytes } from '../../values/kind.js';
import { parseNonFinite } from '../../values/number.js';
import { DAY_MS, type Instant, Timestamp } from '../../values/timestamp.js';

export const MAX_SHEET_COLUMNS = 16_384;

/** The serial numbers of 1 January 1970. */
const EPOCH_1900 = 25_569;
const EPOCH_1904 = 24_107;
/** Excel counts a 29 February 1900, so days before this one are off by one. */
const FIRST_OF_MARCH_1900 = 61;
const YEAR_10000 = 2_958_466;

/** Marks a text cell as the spelling of a value that no cell can hold, such as a number of 20 digits. */
export const EXACT_FORMAT = 'General;General;General;@';

/** The value behind a text cell in the EXACT_FORMAT. */
export function exactValue(text: string): unknown {
  return parseNonFinite(text) ?? Timestamp.parse(text) ?? parseBytes(text) ?? tryJson(text) ?? text;
}

/** What stands in for the formats that a workbook only numbers, where they are of dates or times (ECMA-376, 18.8.30). */
export function builtInFormat(id: number): string {
  if (id === 46 || id === 79) return '[h]:mm:ss';
  if ([18, 20, 32, 75].includes(id)) return 'h:mm';
  if ([19, 21, 33, 45, 47, 76, 78, 80].includes(id)) return 'h:mm:ss';
  if (id === 22 || id === 77) return 'y-m-d h:mm';
  const isDate = (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
  return isDate ? 'y-m-d' : 'General';
}

export type NumberReader = (number: number) => unknown;

/** Returns what a number means under a format: a day, an instant, a time as text, digits with leading zeros, or itself. */
export function numberReader(format: string, from1904: boolean): NumberReader {
  if (/^0{2,}$/.test(format)) {
    return (number) =>
      Number.isSafeInteger(number) && number >= 0 ? String(number).padStart(format.length, '0') : number;
  }
  const codes = format.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|General|AM\/PM/gi, '').split(';')[0];
  const hasTime = /[hs]/i.test(codes);
  const hasDay = /[dy]/i.test(codes) || (!hasTime && /m/i.test(codes));
  // Libraries let a unit stand without quotes, as in 0.00 USD.
  const hasDigits = /[#?0]/.test(codes.replace(/s\]?[.,]0+/i, ''));
  if (hasDigits || (!hasDay && !hasTime)) return (number) => number;
  return (serial) => {
    if (serial < 0 || serial >= YEAR_10000) return serial;
    if (!hasDay && (serial < 1 || codes.includes('['))) return clockText(serial, codes);
    const epoch = from1904 ? EPOCH_1904 : serial < FIRST_OF_MARCH_1900 ? EPOCH_1900 - 1 : EPOCH_1900;
    const epochMs = Math.round((serial - epoch) * DAY_MS);
    return !hasTime && epochMs % DAY_MS === 0 ? new Timestamp(epochMs, '', true) : new Date(epochMs);
  };
}

function clockText(serial: number, codes: string): string {
  const ms = Math.round(serial * DAY_MS);
  const hours = String(Math.floor(ms / 3_600_000)).padStart(2, '0');
  const end = ms % 1000 !== 0 ? 23 : ms % 60_000 !== 0 || /s/i.test(codes) ? 19 : 16;
  return hours + new Date(ms).toISOString().slice(13, end);
}

/** An instant as a serial number, if one can hold it. */
export function serialOf(instant: Instant): number | undefined {
  const { epochMs, finerDigits } = Timestamp.from(instant);
  const serial = epochMs / DAY_MS + EPOCH_1900;
  return finerDigits === '' && serial >= FIRST_OF_MARCH_1900 && serial < YEAR_10000 ? serial : undefined;
}

/** Whether a cell looks empty. */
export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '');
}
