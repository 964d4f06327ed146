import { toText } from '../../values/json.js';
import { type Reading, readValue } from '../../values/reading.js';
import { Timestamp } from '../../values/timestamp.js';
import { type ColumnType, type Fit, Misfit } from '../column.js';
import { ROUND_CURE } from './fit-number.js';

/** Days that every month has, which need no calendar. */
const SURE_DAY = String.raw`[1-9]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])`;
const SURE_DATE = new RegExp(`^${SURE_DAY}$`);
const SURE_TIMESTAMP = new RegExp(String.raw`^${SURE_DAY} (?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d$`);
/** What some database holds that is no day of the calendar. It goes as it is, for the server to judge. */
const SERVERS_OWN = /^(?:-?infinity|0000-00-00(?: 00:00:00)?)$/;
/** PostgreSQL's years before 1 and after 9999. */
const FAR_YEAR = /^(\d{5,7}|\d{4}(?=.* BC$))(-\d\d-\d\d.*?)( BC)?$/;
/** The calendar repeats after so many years. */
const CYCLE = 400;
const CLOCK = /^(-?)(\d{1,3}):([0-5]\d)(?::([0-5]\d)(?:\.(\d+))?)?$/;

export const fitDate = inAnyYear(SURE_DATE, (value, _type, reading, round) => {
  const instant = instantOf(value, reading);
  const day = instant.day();
  if (!round && !day.equals(instant)) throw new Misfit(`it has a time of day in UTC. ${ROUND_CURE} down`);
  return String(day);
});

/** In UTC, and without a zone. */
export const fitTimestamp = inAnyYear(SURE_TIMESTAMP, (value, { scale }, reading, round) => {
  const { epochMs, finerDigits } = instantOf(value, reading);
  const whole = Math.floor(epochMs / 1000);
  const digits = String(epochMs - whole * 1000).padStart(3, '0') + finerDigits;
  const [seconds, fraction] = toScale(whole, digits, scale, round);
  return new Date(seconds * 1000).toISOString().slice(0, -5).replace('T', ' ') + fraction;
});

/** Text that is `sure` goes as it is. A far year is moved by whole cycles to one that ISO 8601 has, and back. */
function inAnyYear(sure: RegExp, fitNear: Fit): Fit {
  return (value, type, reading, round) => {
    if (typeof value === 'string' && (sure.test(value) || SERVERS_OWN.test(value))) return value;
    const far = typeof value === 'string' && FAR_YEAR.exec(value);
    if (!far) return fitNear(value, type, reading, round).replace(/^\+0?/, '');
    const given = far[3] ? 1 - Number(far[1]) : Number(far[1]);
    const near = 2000 + (given % CYCLE);
    const text = fitNear(near + far[2], type, reading, round);
    const year = Number(text.slice(0, 4)) - near + given;
    return `${String(year > 0 ? year : 1 - year).padStart(4, '0')}${text.slice(4)}${year > 0 ? '' : ' BC'}`;
  };
}

export function fitTime(value: unknown, { scale }: ColumnType, _reading: Reading, round: boolean): string {
  const [, sign, hour, minute, second = 0, digits = ''] = CLOCK.exec(toText(value).trim()) ?? [];
  if (hour === undefined) throw new Misfit('it is not a time such as 13:45:00');
  const [seconds, fraction] = toScale(+hour * 3600 + +minute * 60 + +second, digits, scale, round);
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return sign + parts.map((part) => String(Math.floor(part)).padStart(2, '0')).join(':') + fraction;
}

function instantOf(value: unknown, reading: Reading): Timestamp {
  const instant = readValue(value, reading, 'timestamp');
  if (!(instant instanceof Timestamp) || Number.isNaN(instant.epochMs)) throw new Misfit('it is not a date');
  return instant;
}

/** Returns whole seconds, and their fraction with its point. */
function toScale(seconds: number, given: string, scale: number | undefined, round: boolean): [number, string] {
  const digits = given.replace(/(?<!0)0+$/, '');
  if (scale === undefined || digits.length <= scale) return [seconds, digits && `.${digits}`];
  if (!round) throw new Misfit(`its seconds have more than ${scale} decimal places. ${ROUND_CURE}`);
  const units = Number(digits.slice(0, scale)) + Number(digits[scale] >= '5');
  if (units === 10 ** scale) return [seconds + 1, ''];
  return toScale(seconds, String(units).padStart(scale, '0'), scale, round);
}
