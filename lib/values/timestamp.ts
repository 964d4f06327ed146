export const DAY_MS = 86_400_000;
/** The furthest from 1970 that a Date reaches. */
export const LAST_MS = 100_000_000 * DAY_MS;
/** The calendar repeats every 400 years. */
const CYCLE_MS = 146_097 * DAY_MS;
const ISO =
  /^(\d{4}|[+-]\d{6})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:Z|UTC|([+-])(\d\d)(?::?(\d\d))?)?)?$/i;

/** A point in time that a Date cannot hold: finer than a millisecond, or a calendar day. */
export class Timestamp {
  constructor(
    /** Whole milliseconds since 1970, rounded down. */
    readonly epochMs: number,
    /** The digits after the milliseconds, with no zero at the end. */
    readonly finerDigits = '',
    /** A day prints without a time, and equals its midnight in UTC. */
    readonly isDay = false,
  ) {}

  /** Reads ISO 8601. A time without a zone is UTC. */
  static parse(text: string): Timestamp | undefined {
    const match = ISO.exec(text);
    if (!match) return undefined;
    const midnight = midnightOf(+match[1], +match[2], +match[3]);
    if (Number.isNaN(midnight)) return undefined;
    if (match[4] === undefined) return new Timestamp(midnight, '', true);
    const { 4: hour, 5: minute, 6: second = 0, 7: fraction = '', 8: sign, 9: zoneHour = 0, 10: zoneMinute = 0 } = match;
    if (+hour > 23 || +minute > 59 || +second > 59) return undefined;
    const minutes = +hour * 60 + +minute - (sign === '-' ? -1 : 1) * (+zoneHour * 60 + +zoneMinute);
    const epochMs = midnight + (minutes * 60 + +second) * 1000 + +fraction.slice(0, 3).padEnd(3, '0');
    let end = fraction.length;
    while (fraction[end - 1] === '0') end--;
    return Math.abs(epochMs) > LAST_MS ? undefined : new Timestamp(epochMs, fraction.slice(3, end));
  }

  static from(value: Instant): Timestamp {
    return value instanceof Timestamp ? value : new Timestamp(value.getTime());
  }

  /** The day in UTC on which it falls. */
  day(): Timestamp {
    return new Timestamp(Math.floor(this.epochMs / DAY_MS) * DAY_MS, '', true);
  }

  equals(other: Timestamp): boolean {
    return Object.is(this.epochMs, other.epochMs) && this.finerDigits === other.finerDigits;
  }

  toString(): string {
    if (Number.isNaN(this.epochMs)) return 'Invalid Date';
    const iso = new Date(this.epochMs).toISOString();
    return this.isDay ? iso.slice(0, iso.indexOf('T')) : `${iso.slice(0, -1)}${this.finerDigits}Z`;
  }

  toJSON(): string {
    return this.toString();
  }
}

/** NaN for a day that does not exist. */
function midnightOf(year: number, month: number, day: number): number {
  // Date.UTC would take the years 0 to 99 for those from 1900.
  if (year >= 0 && year < 100) return midnightOf(year + 400, month, day) - CYCLE_MS;
  const midnight = Date.UTC(year, month - 1, day);
  const exists = month >= 1 && month <= 12 && day >= 1 && (day <= 28 || midnight < Date.UTC(year, month, 1));
  return exists ? midnight : Number.NaN;
}

export type Instant = Date | Timestamp;

export function isInstant(value: unknown): value is Instant {
  return value instanceof Date || value instanceof Timestamp;
}
