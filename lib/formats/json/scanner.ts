import type { Row } from '../../batch/row.js';
import { printable, RowdiffError } from '../../errors.js';
import type { KeyPlan } from '../../keys/key.js';
import { type Fields, getPath } from '../../values/fields.js';
import { parseJson } from '../../values/json.js';
import { LF } from '../blocks.js';
import { Scanner } from '../scanner.js';
import { type Member, Members } from './members.js';
import { INVALID, passSpace } from './syntax.js';

export class NdjsonScanner extends Scanner {
  readonly #members = new Members();
  readonly #keyMembers: (Member | undefined)[] = [];
  #namesTold = 0;
  /** Whether this has met every name that its leader has, as of so many names between them. */
  #knowsLeader = false;
  #namesCompared = -1;

  constructor(key: KeyPlan) {
    super(key, LF);
  }

  override newNames(): string[] {
    const { known } = this.#members;
    const fresh = known.size > this.#namesTold ? [...known.keys()].slice(this.#namesTold) : [];
    this.#namesTold = known.size;
    return fresh;
  }

  override follow(leader: Scanner, twin: Row, row: Row): boolean {
    // A row that is not scanned must not hide a new name.
    const ours = this.#members.known;
    const theirs = (leader as NdjsonScanner).#members.known;
    if (ours.size + theirs.size !== this.#namesCompared) {
      this.#namesCompared = ours.size + theirs.size;
      this.#knowsLeader = [...theirs.keys()].every((name) => ours.has(name));
    }
    return this.#knowsLeader && super.follow(leader, twin, row);
  }

  object(row: Row): Fields {
    return parseJson(row.text()) as Fields;
  }

  protected scan(row: Row): boolean {
    const { page } = this;
    const { bytes } = page;
    const start = passSpace(bytes, this.position);
    const end = bytes[start] === LF ? start : this.#members.scan(page, start, this.end);
    const newline = end === INVALID ? start : passSpace(bytes, end);
    if (bytes[newline] !== LF) throw badLine(bytes.toString('utf8', start, bytes.indexOf(LF, start)));
    row.start = start;
    row.end = end;
    this.position = newline + 1;
    this.line++;
    if (end > start) this.#writeKey(row);
    return end > start;
  }

  #writeKey(row: Row): void {
    const { key, keys } = this;
    const { fields, restExcept } = key.plan;
    const members = this.#members;
    if (restExcept) {
      key.writeRow(keys, this.object(row));
      return;
    }
    for (let part = 0; part < fields.length; part++) {
      const { path } = fields[part];
      this.#keyMembers[part] ??= members.known.get(path[0]);
      const member = this.#keyMembers[part];
      if (!members.has(member)) {
        key.writeValue(keys, part, null);
      } else if (path.length > 1 || !this.#writeUnparsed(part, member)) {
        key.writeValue(keys, part, getPath(members.value(member), path.slice(1)));
      }
    }
    key.finish(keys);
  }

  #writeUnparsed(part: number, { start, end, isPlainText }: Member): boolean {
    const { key, keys, page } = this;
    return isPlainText
      ? key.writeText(keys, part, page, start + 1, end - 1)
      : key.writeDigits(keys, part, page, start, end);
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
