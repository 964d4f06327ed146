import { Timestamp } from './timestamp.js';

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const MAX_LENGTH = 80;
/** As in POSIX, the two-digit years stand for 1969 to 2068. */
const CENTURY_PIVOT = 69;

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const TIME =
  /(?:t|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?(?:z|(?:utc|gmt)?([+-]\d\d(?::?\d\d)?)?)$/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?:t(\d\d)(\d\d)(\d\d)(z|[+-]\d{4})?)?$/;
const YEAR_FIRST = /^(\d{4})(?:[-/.]|[年년] ?)(\d\d?|[a-z]+)(?:[-/.]|[月월] ?)(\d\d?)[日일.]?$/;
const DAY_AND_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]+)\.?,?[-/ ]?(\d{4}|\d\d)$/;
const NAME_AND_DAY = /^([a-z]+)\.?[-/ ](\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ])(\d{4}|\d\d)$/;
const ALL_NUMBERS = /^(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)$/;

/** What the text stands for under each order with which it is a date. Where the text shows its order, all agree. */
export function dateReadings(given: string): Partial<Record<DateOrder, Timestamp>> {
  if (given.length > MAX_LENGTH) return {};
  const text = given.trim().toLowerCase().replace(/\s+/g, ' ').replace(WEEKDAY, '').replace(COMPACT, expand);
  const clock = TIME.exec(text);
  const time = clock ? isoTime(clock) : '';
  const date = text.slice(0, clock?.index);
  const at = (year: string, month: string, day: string) =>
    Timestamp.parse(`${fullYear(year)}-${twoDigits(monthNumber(month))}-${twoDigits(day)}${time}`);

  const [, first, , second, last] = ALL_NUMBERS.exec(date) ?? [];
  if (first) {
    const ymd = first.length === 2 && last.length === 2 ? at(first, second, last) : undefined;
    return { dmy: at(last, second, first), mdy: at(last, first, second), ymd };
  }
  const parts = evidentParts(date);
  const instant = parts && at(...parts);
  return { dmy: instant, mdy: instant, ymd: instant };
}

function evidentParts(date: string): [year: string, month: string, day: string] | undefined {
  let match = YEAR_FIRST.exec(date);
  if (match) return [match[1], match[2], match[3]];
  match = DAY_AND_NAME.exec(date);
  if (match) return [match[3], match[2], match[1]];
  match = NAME_AND_DAY.exec(date);
  return match ? [match[3], match[1], match[2]] : undefined;
}

function expand(_: string, ...[year, month, day, hour, minute, second, zone = '']: string[]): string {
  return `${year}-${month}-${day}${hour ? `t${hour}:${minute}:${second}${zone}` : ''}`;
}

function isoTime([, hour, minute, second = '00', half, zone = '']: RegExpExecArray): string {
  const hours = half && +hour <= 12 ? (+hour % 12) + (half === 'p' ? 12 : 0) : hour;
  return `T${twoDigits(hours)}:${minute}:${second}${zone}`;
}

/** Zero for a word that is no month. */
function monthNumber(month: string): number {
  return Number(month) || (month.length < 3 ? 0 : MONTHS.findIndex((name) => name.startsWith(month)) + 1);
}

function fullYear(year: string): string {
  return year.length === 4 ? year : `${+year < CENTURY_PIVOT ? 20 : 19}${year}`;
}

function twoDigits(number: string | number): string {
  return String(number).padStart(2, '0');
}
