const DAY_MS = 86_400_000;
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
    const [, year, month, day, hour, minute = 0, second = 0, fraction = '', sign, zoneHour = 0, zoneMinute = 0] = match;
    const date = new Date(0);
    date.setUTCFullYear(+year, +month - 1, +day);
    if (date.getUTCMonth() !== +month - 1 || +hour > 23 || +minute > 59 || +second > 59) return undefined;
    if (hour === undefined) return new Timestamp(date.getTime(), '', true);
    const offset = (sign === '-' ? -1 : 1) * (+zoneHour * 60 + +zoneMinute);
    const epochMs = date.setUTCHours(+hour, +minute - offset, +second, +fraction.slice(0, 3).padEnd(3, '0'));
    let end = fraction.length;
    while (fraction[end - 1] === '0') end--;
    return Number.isNaN(epochMs) ? undefined : new Timestamp(epochMs, fraction.slice(3, end));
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

export type Instant = Date | Timestamp;

export function isInstant(value: unknown): value is Instant {
  return value instanceof Date || value instanceof Timestamp;
}
