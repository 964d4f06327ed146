import { toText } from '../../values/json.js';
import { type Reading, readValue } from '../../values/reading.js';
import { Timestamp } from '../../values/timestamp.js';
import { type ColumnType, Misfit } from '../column.js';
import { ROUND_CURE } from './fit-number.js';

/** Days that every month has, which need no calendar. */
const SURE_DAY = String.raw`[1-9]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])`;
const SURE_DATE = new RegExp(`^${SURE_DAY}$`);
const SURE_TIMESTAMP = new RegExp(String.raw`^${SURE_DAY} (?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d$`);
/** What some database holds that is no ISO 8601 date. It goes as it is, for the server to judge. */
const SERVERS_OWN = /^(?:-?infinity|0000-00-00(?: 00:00:00)?|\d{4}-\d\d-\d\d.* BC|\d{5,}-\d\d-\d\d.*)$/;
const CLOCK = /^(-?)(\d{1,3}):([0-5]\d)(?::([0-5]\d)(?:\.(\d+))?)?$/;

export function fitDate(value: unknown, _type: ColumnType, reading: Reading, round: boolean): string {
  if (typeof value === 'string' && (SURE_DATE.test(value) || SERVERS_OWN.test(value))) return value;
  const instant = instantOf(value, reading);
  const day = instant.day();
  if (!round && !day.equals(instant)) throw new Misfit(`it has a time of day in UTC. ${ROUND_CURE} down`);
  return String(day);
}

/** In UTC, and without a zone. */
export function fitTimestamp(value: unknown, { scale }: ColumnType, reading: Reading, round: boolean): string {
  if (typeof value === 'string' && (SURE_TIMESTAMP.test(value) || SERVERS_OWN.test(value))) return value;
  const { epochMs, finerDigits } = instantOf(value, reading);
  const whole = Math.floor(epochMs / 1000);
  const [seconds, fraction] = toScale(
    whole,
    String(epochMs - whole * 1000).padStart(3, '0') + finerDigits,
    scale,
    round,
  );
  return new Date(seconds * 1000).toISOString().slice(0, -5).replace('T', ' ') + fraction;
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
