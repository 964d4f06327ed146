import { Page, sameText } from '../../batch/page.js';
import type { Row } from '../../batch/row.js';
import { printable, RowdiffError } from '../../errors.js';
import type { KeyPlan } from '../../keys/key.js';
import { MAX_COLUMNS, tooManyColumns } from '../../limits.js';
import { getPath } from '../../values/fields.js';
import { parseJson } from '../../values/json.js';
import { LF } from '../blocks.js';
import { Scanner } from '../scanner.js';
import { BACKSLASH, CLOSE_BRACE, COMMA, INVALID, OPEN_BRACE, passName, passSpace, passValue, QUOTE } from './syntax.js';

/** A column as rows spell it. */
interface Member {
  /** Its name and colon, in the scanner's page of spellings. */
  spellingStart: number;
  spellingLength: number;
  /** Where its value stands in the current row, if `row` is the count of that row. */
  row: number;
  start: number;
  end: number;
  /** The member that came after it last time, and likely will again. */
  next: Member | undefined;
}

function newMember(spellingStart = 0, spellingLength = 0): Member {
  return { spellingStart, spellingLength, row: -1, start: 0, end: 0, next: undefined };
}

export class NdjsonScanner extends Scanner {
  readonly #members = new Map<string, Member>();
  readonly #spellings = Page.allocate();
  readonly #beforeFirst = newMember();
  readonly #keyMembers: (Member | undefined)[];
  #fresh: string[] = [];
  #rows = 0;
  /** Whether this has met every name that its leader has, as of this many names between them. */
  #knowsLeader = { names: -1, all: false };

  constructor(key: KeyPlan) {
    super(key, LF);
    this.#keyMembers = key.fields.map(() => undefined);
  }

  override newNames(): string[] {
    return this.#fresh.splice(0);
  }

  override follow(leader: Scanner, twin: Row, row: Row): boolean {
    // A row that is not scanned must not hide a new name.
    const theirs = (leader as NdjsonScanner).#members;
    const names = theirs.size + this.#members.size;
    if (names !== this.#knowsLeader.names) {
      this.#knowsLeader = { names, all: [...theirs.keys()].every((name) => this.#members.has(name)) };
    }
    return this.#knowsLeader.all && super.follow(leader, twin, row);
  }

  protected scan(row: Row): boolean {
    const { bytes } = this.page;
    const start = passSpace(bytes, this.position);
    const end = bytes[start] === LF ? start : this.#passRow(start);
    const newline = end === INVALID ? start : passSpace(bytes, end);
    if (bytes[newline] !== LF) throw badLine(bytes.toString('utf8', start, bytes.indexOf(LF, start)));
    row.start = start;
    row.end = end;
    this.position = newline + 1;
    this.line++;
    if (end > start) this.#writeKey(row);
    return end > start;
  }

  #passRow(start: number): number {
    const { page } = this;
    const { bytes } = page;
    const spellings = this.#spellings;
    if (bytes[start] !== OPEN_BRACE) return INVALID;
    const row = (this.#rows + 1) & 0x3fffffff;
    this.#rows = row;
    let at = passSpace(bytes, start + 1);
    if (bytes[at] === CLOSE_BRACE) return at + 1;
    for (let previous = this.#beforeFirst; ; ) {
      let member = previous.next;
      if (
        member &&
        at + member.spellingLength < this.end &&
        sameText(spellings, member.spellingStart, page, at, member.spellingLength)
      ) {
        at += member.spellingLength;
      } else {
        const end = passName(page, at);
        if (end === INVALID) return INVALID;
        member = previous.next = this.#memberAt(at, end);
        at = end;
      }
      member.row = row;
      member.start = at = passSpace(bytes, at);
      member.end = at = passValue(page, at, 0);
      if (at === INVALID) return INVALID;
      at = passSpace(bytes, at);
      if (bytes[at] !== COMMA) return bytes[at] === CLOSE_BRACE ? at + 1 : INVALID;
      at = passSpace(bytes, at + 1);
      previous = member;
    }
  }

  #memberAt(start: number, end: number): Member {
    const name: string = JSON.parse(this.page.bytes.toString('utf8', start, end - 1));
    let member = this.#members.get(name);
    if (member) return member;
    if (this.#members.size === MAX_COLUMNS) throw tooManyColumns();
    member = newMember(this.#spellings.length, end - start);
    this.#spellings.appendText(this.page, start, end);
    this.#members.set(name, member);
    this.#fresh.push(name);
    for (const [part, { path }] of this.key.plan.fields.entries())
      if (path[0] === name) this.#keyMembers[part] = member;
    return member;
  }

  #writeKey(row: Row): void {
    const { key, keys, page } = this;
    const { fields, restExcept } = key.plan;
    if (restExcept) {
      key.writeRow(keys, parseJson(row.text()) as object);
      return;
    }
    for (let part = 0; part < fields.length; part++) {
      const member = this.#keyMembers[part];
      const { path } = fields[part];
      if (member?.row !== this.#rows) {
        key.writeValue(keys, part, null);
      } else if (path.length > 1 || !this.#writeUnparsed(part, member.start, member.end)) {
        key.writeValue(
          keys,
          part,
          getPath(parseJson(page.bytes.toString('utf8', member.start, member.end)), path.slice(1)),
        );
      }
    }
    key.finish(keys);
  }

  #writeUnparsed(part: number, start: number, end: number): boolean {
    const { key, keys, page } = this;
    if (page.bytes[start] !== QUOTE) return key.writeDigits(keys, part, page, start, end);
    for (let at = start + 1; at < end; at++) if (page.bytes[at] === BACKSLASH) return false;
    return key.writeText(keys, part, page, start + 1, end - 1);
  }
}

function badLine(text: string): RowdiffError {
  let cause = 'it is another kind of value';
  try {
    JSON.parse(text);
  } catch (error) {
    cause = printable((error as Error).message);
  }
  const cure = 'Mend the line, or if the file is one JSON array, read it with the format "json".';
  return new RowdiffError('BAD_JSON', `expected one JSON object on this line (${cause}). ${cure}`);
}
