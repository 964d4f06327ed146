import { LF } from '../../batch/ascii.js';
import type { Row } from '../../batch/row.js';
import { type Change, isChange } from '../../values/change.js';
import { type Fields, isPlainObject } from '../../values/fields.js';
import { isPlainJson, stringifyJson } from '../../values/json.js';
import { kindOf } from '../../values/kind.js';
import { annotate, type Note } from '../../values/notes.js';
import { isNumeric, toDecimal } from '../../values/number.js';
import { Encoder } from '../encoder.js';

/** One value a line: NDJSON, or with brackets and commas around them, a JSON array. */
export class JsonEncoder extends Encoder {
  readonly tabular = false;
  readonly #isArray: boolean;
  #isEmpty = true;

  constructor(isArray: boolean) {
    super();
    this.#isArray = isArray;
  }

  write(row: Fields): void {
    const text = isPlainJson(row) ? JSON.stringify(row) : stringifyJson(isChange(row) ? withTypes(row) : row);
    this.begin();
    this.page.appendString(text);
    this.end();
  }

  /** Copies a row of NDJSON as it stands. */
  writeRaw(row: Row): void {
    this.begin();
    this.page.appendText(row.page, row.start, row.end);
    this.end();
  }

  /** Between this and `end`, put one JSON value on `page`. */
  begin(): void {
    if (this.#isArray) this.page.appendString(this.#isEmpty ? '[\n' : ',\n');
    this.#isEmpty = false;
  }

  end(): void {
    if (!this.#isArray) this.page.appendByte(LF);
  }

  override async *finish(): AsyncGenerator<Uint8Array> {
    if (this.#isArray) this.page.appendString(this.#isEmpty ? '[]\n' : '\n]\n');
    yield* super.finish();
  }
}

/** Adds `types`, which says what the strings stand for where JSON has no such value. */
function withTypes(change: Change): unknown {
  const types: Note[] = [];
  const plain = annotate(change, types, needsNoNote) as Fields;
  return types.length > 0 ? { ...plain, types } : change;
}

function needsNoNote(value: unknown): boolean {
  if (isNumeric(value)) return toDecimal(value) !== undefined;
  return value === undefined || (kindOf(value) === 'nested' && !Array.isArray(value) && !isPlainObject(value));
}
