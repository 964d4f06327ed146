import { LF } from '../../batch/ascii.js';
import { Row } from '../../batch/row.js';
import { ESCAPED, PLAIN, QUOTED, Spans } from '../../batch/spans.js';
import { printable, RowdiffError } from '../../errors.js';
import type { KeyPlan, KeySource } from '../../keys/key.js';
import { type Fields, getPath } from '../../values/fields.js';
import { parseJson } from '../../values/json.js';
import { rowsPerRound, Scanner } from '../scanner.js';
import { type Member, Members } from './members.js';
import { INVALID, passSpace } from './syntax.js';

export class NdjsonScanner extends Scanner {
  protected readonly round: number;
  readonly #members: Members;
  readonly #keys: KeySource;
  readonly #paths: (readonly string[])[];
  readonly #keyMembers: (Member | undefined)[] = [];
  readonly #row = new Row();
  #namesTold = 0;
  /** Whether this has met every name that its leader has, as of so many names between them. */
  #knowsLeader = false;
  #namesCompared = -1;

  constructor(key: KeyPlan, members = new Members()) {
    super(key, LF);
    const stride = key.fields.length;
    this.round = rowsPerRound(stride);
    this.#members = members;
    this.#paths = key.fields.map(({ path }) => path);
    this.#keys = {
      spans: new Spans(stride * this.round),
      stride,
      slots: Int32Array.from(key.fields.keys()),
      typed: true,
      valueAt: (slot, part) => this.#valueAt(slot, part),
    };
  }

  override newNames(): string[] {
    const { known } = this.#members;
    const fresh = known.size > this.#namesTold ? [...known.keys()].slice(this.#namesTold) : [];
    this.#namesTold = known.size;
    return fresh;
  }

  /** A row that is not scanned must not hide a new name. */
  override mayFollow(leader: Scanner): boolean {
    const ours = this.#members.known;
    const theirs = (leader as NdjsonScanner).#members.known;
    if (ours.size + theirs.size !== this.#namesCompared) {
      this.#namesCompared = ours.size + theirs.size;
      this.#knowsLeader = [...theirs.keys()].every((name) => ours.has(name));
    }
    return this.#knowsLeader;
  }

  object(row: Row): Fields {
    return parseJson(row.text()) as Fields;
  }

  protected findRows(goal: number): void {
    const { table, validEnd, end: limit } = this;
    const { page } = table;
    const { bytes } = page;
    const members = this.#members;
    const { stride } = this.#keys;
    for (let slot = 0; table.count < goal && this.position < validEnd; this.line++) {
      const start = passSpace(bytes, this.position);
      const end = bytes[start] === LF ? start : members.scan(page, start, limit);
      const newline = end === INVALID ? start : passSpace(bytes, end);
      if (bytes[newline] !== LF) throw badLine(bytes.toString('utf8', start, bytes.indexOf(LF, start)));
      this.position = newline + 1;
      if (end === start) continue;
      table.push(start, end, this.line);
      for (let part = 0; part < stride; part++) this.#noteKeyPart(part, slot++);
    }
  }

  #noteKeyPart(part: number, slot: number): void {
    const { starts, ends, forms } = this.#keys.spans;
    const members = this.#members;
    this.#keyMembers[part] ??= members.known.get(this.#paths[part][0]);
    const member = this.#keyMembers[part];
    if (members.has(member)) {
      const form = this.#paths[part].length > 1 ? ESCAPED : member.isPlainText ? QUOTED : PLAIN;
      forms[slot] = form;
      starts[slot] = member.start + +(form === QUOTED);
      ends[slot] = member.end - +(form === QUOTED);
    } else {
      forms[slot] = PLAIN;
      starts[slot] = ends[slot] = 0;
    }
  }

  #valueAt(slot: number, part: number): unknown {
    const { starts, ends, forms } = this.#keys.spans;
    const text = this.table.page.bytes.toString('utf8', starts[slot], ends[slot]);
    if (forms[slot] === QUOTED) return text;
    return text === '' ? null : getPath(parseJson(text), this.#paths[part].slice(1));
  }

  protected writeKeys(first: number): void {
    const { table, key } = this;
    if (!key.plan.restExcept) {
      key.writeRows(table, first, this.#keys);
      return;
    }
    const { count, offsets, keys } = table;
    for (table.count = first; table.count < count; table.count++) {
      offsets[table.count * 4] = keys.length;
      key.writeRow(keys, this.object(table.get(table.count, this.#row)));
      offsets[table.count * 4 + 1] = keys.length;
    }
  }

  protected rescanRow(): void {
    this.findRows(1);
    this.writeKeys(0);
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
