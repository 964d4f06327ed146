import { CLOSE_BRACE, COMMA, OPEN_BRACE, QUOTE } from '../../batch/ascii.js';
import { Page, sameText } from '../../batch/page.js';
import type { Row } from '../../batch/row.js';
import { MAX_COLUMNS, tooManyColumns } from '../../limits.js';
import { parseJson } from '../../values/json.js';
import { INVALID, passName, passPlainText, passSpace, passValue } from './syntax.js';

/** A column, and where its value stands in the current row. */
export class Member {
  start = 0;
  end = 0;
  /** Whether it is a string without escapes. */
  isPlainText = false;
  /** The stamp of the last row that had it. */
  stamp = -1;
  /** The member that came after it last time, and likely will again. */
  next: Member | undefined = undefined;
  /** The bytes that led from this value to that one, such as `,"name":`. There are at least four. */
  readonly lead = Page.allocate(16);
  /** Its first and last eight bytes as doubles, which is exact for UTF-8, or if it is shorter, four as integers. */
  leadHead = 0.5;
  leadTail = 0.5;
  leadLength = 0;

  constructor(readonly name: string) {}
}

/** Checks one JSON object and finds its members, without making their values. */
export class Members {
  page = Page.allocate(0);
  /** Every member that any row has had, in the order in which they came up. */
  readonly known = new Map<string, Member>();
  /** The current row's members, in order. */
  readonly #listed: Member[] = [];
  readonly #head = new Member('');
  #names: readonly string[] = [];
  #namesAreStale = false;
  #stamp = 0;
  /** Whether the last row was valid, and had members. */
  #hasPattern = false;

  /** The current row's columns. The same array comes back for as long as they stay the same. */
  get names(): readonly string[] {
    if (this.#namesAreStale) this.#names = this.#listed.map(({ name }) => name);
    this.#namesAreStale = false;
    return this.#names;
  }

  at(index: number): Member {
    return this.#listed[index];
  }

  /** Whether the current row has it. */
  has(member: Member | undefined): member is Member {
    return member !== undefined && member.stamp === this.#stamp;
  }

  value({ start, end }: Member): unknown {
    return parseJson(this.page.bytes.toString('utf8', start, end));
  }

  /** Finds the members of a row that has been scanned. */
  split(row: Row): void {
    this.scan(row.page, row.start, row.end);
  }

  /** Returns the end of the object at `start`, or INVALID. Unless it is valid, a newline must come by `limit`. */
  scan(page: Page, start: number, limit: number): number {
    if (this.page !== page) this.page = page;
    const end = this.#hasPattern ? this.#scanAlike(page, start, limit) : INVALID;
    return end === INVALID ? this.#scanAnew(page, start, limit) : end;
  }

  /** For a row with the members of the last one, in its order and spacing. INVALID for any other. */
  #scanAlike(page: Page, start: number, limit: number): number {
    const { bytes, view } = page;
    const listed = this.#listed;
    let at = start | 0;
    let previous = this.#head;
    for (let index = 0; index < listed.length; index++) {
      const member = listed[index];
      const value = (at + previous.leadLength) | 0;
      if (value >= limit || previous.next !== member || !leadsOn(previous, page, view, at)) return INVALID;
      at = noteValue(member, page, view, value) | 0;
      if (at === INVALID) return INVALID;
      previous = member;
    }
    return bytes[at] === CLOSE_BRACE ? at + 1 : INVALID;
  }

  #scanAnew(page: Page, start: number, limit: number): number {
    const { bytes, view } = page;
    const listed = this.#listed;
    const head = this.#head;
    const stamp = (this.#stamp + 1) & 0x3fffffff;
    this.#stamp = stamp;
    this.#hasPattern = false;
    let count = 0;
    let at = start | 0;
    for (let previous = head; previous === head || bytes[at] !== CLOSE_BRACE; ) {
      if (
        previous.next === undefined ||
        ((at + previous.leadLength) | 0) >= limit ||
        !leadsOn(previous, page, view, at)
      ) {
        const closing = this.#learnLead(previous, at);
        if (closing === INVALID) return INVALID;
        if (closing !== undefined) {
          at = closing | 0;
          break;
        }
      }
      const member = previous.next as Member;
      // As in JSON.parse, a repeated name keeps its first place and its last value.
      if (member.stamp !== stamp) {
        if (count === listed.length || listed[count] !== member) this.#relist(count, member);
        count++;
        member.stamp = stamp;
      }
      at = (at + previous.leadLength) | 0;
      at = noteValue(member, page, view, passSpace(bytes, at)) | 0;
      if (at === INVALID) return INVALID;
      previous = member;
    }
    if (listed.length !== count) this.#relist(count);
    this.#hasPattern = count > 0;
    return at + 1;
  }

  /** Reads what leads from `previous` to the next value, and remembers it. If the object ends instead, returns where. */
  #learnLead(previous: Member, from: number): number | undefined {
    const { page } = this;
    const { bytes } = page;
    const opener = previous === this.#head ? OPEN_BRACE : COMMA;
    const first = passSpace(bytes, from);
    if (bytes[first] !== opener) return opener === COMMA && bytes[first] === CLOSE_BRACE ? first : INVALID;
    const name = passSpace(bytes, first + 1);
    if (opener === OPEN_BRACE && bytes[name] === CLOSE_BRACE) return name;
    const end = passName(page, name);
    if (end === INVALID) return INVALID;
    remember(previous, this.#named(name, end - 1), bytes.subarray(from, passSpace(bytes, end)));
    return undefined;
  }

  #relist(count: number, member?: Member): void {
    this.#listed.length = count;
    if (member) this.#listed.push(member);
    this.#namesAreStale = true;
  }

  #named(start: number, end: number): Member {
    const name: string = JSON.parse(this.page.bytes.toString('utf8', start, end));
    let member = this.known.get(name);
    if (!member) {
      if (this.known.size === MAX_COLUMNS) throw tooManyColumns();
      member = new Member(name);
      this.known.set(name, member);
    }
    return member;
  }
}

/** Passes the member's value, and returns its end or INVALID. */
function noteValue(member: Member, page: Page, view: DataView, start: number): number {
  const stop = view.getUint8(start) === QUOTE ? passPlainText(view, (start + 1) | 0) : start;
  member.isPlainText = view.getUint8(stop) === QUOTE;
  member.start = start;
  member.end = (member.isPlainText ? stop + 1 : passValue(page, start, 0)) | 0;
  return member.end;
}

function leadsOn(member: Member, page: Page, view: DataView, at: number): boolean {
  const length = member.leadLength;
  const end = (at + length) | 0;
  if (length < 8)
    return view.getInt32(at, true) === member.leadHead && view.getInt32((end - 4) | 0, true) === member.leadTail;
  if (view.getFloat64(at, true) !== member.leadHead || view.getFloat64((end - 8) | 0, true) !== member.leadTail)
    return false;
  return length <= 16 || sameText(page, at + 8, member.lead, 8, length - 16);
}

function remember(previous: Member, next: Member, bytes: Buffer): void {
  const { length } = bytes;
  previous.lead.length = 0;
  previous.lead.appendBytes(bytes);
  previous.leadHead = length < 8 ? bytes.readInt32LE(0) : bytes.readDoubleLE(0);
  previous.leadTail = length < 8 ? bytes.readInt32LE(length - 4) : bytes.readDoubleLE(length - 8);
  previous.leadLength = length;
  previous.next = next;
}
