import { type Codec, unpack } from '../batch/pack.js';
import type { Row } from '../batch/row.js';
import { readValues } from '../batch/value-list.js';
import type { KeyPlan } from '../keys/key.js';
import { compileBuilder } from '../values/compile.js';
import { type Fields, NameCache } from '../values/fields.js';
import { parseJson } from '../values/json.js';
import { Cells } from './delimited/cells.js';
import { ObjectBuilder } from './delimited/objects.js';
import { DelimitedScanner } from './delimited/scanner.js';
import type { Layout, TextInput } from './input.js';
import { ItemScanner } from './json/items.js';
import { Members } from './json/members.js';
import { NdjsonScanner } from './json/scanner.js';
import type { Scanner } from './scanner.js';

/** Reads the values of one input's rows. */
export class Decoder {
  readonly layout: Layout;
  /** Every column, where the input knows them beforehand. */
  readonly columns: readonly string[] | undefined;
  /** For delimited text, a way to the cells that makes no object. */
  readonly cells: Cells | undefined;
  /** For NDJSON, the same for members. */
  readonly members: Members | undefined;
  readonly #parse: (row: Row) => Fields;
  readonly #names = new NameCache();

  constructor(layout: Layout, columns: readonly string[] | undefined, codec?: Codec) {
    this.layout = layout;
    this.columns = columns;
    if (layout.kind === 'delimited') {
      const cells = new Cells(layout, layout.columns.length);
      const objects = new ObjectBuilder(layout.columns, cells);
      this.cells = cells;
      this.#parse = (row) => {
        objects.open(row.page, row.start, row.end);
        return objects.build(row);
      };
    } else if (layout.kind === 'ndjson') {
      this.members = new Members();
      this.#parse = (row) => parseJson(row.text()) as Fields;
    } else if (layout.columns) {
      const build = compileBuilder(layout.columns);
      this.#parse = (row) => build(readValues(row.text()));
    } else {
      this.#parse = (row) => unpack(row.text(), codec);
    }
  }

  decode(row: Row): Fields {
    row.value ??= this.#parse(row);
    return row.value;
  }

  /** The row's columns. The same array comes back for as long as they stay the same. */
  namesOf(row: Row): readonly string[] {
    return this.columns ?? row.names ?? this.#names.of(this.decode(row));
  }
}

/** With a decoder, `rowAt` leaves each row split in that decoder's cells or members. */
export function createScanner(layout: TextInput['layout'], key: KeyPlan, decoder?: Decoder): Scanner {
  if (layout.kind === 'delimited') return new DelimitedScanner(layout, key, decoder?.cells);
  return new (layout.ofItems ? ItemScanner : NdjsonScanner)(key, decoder?.members);
}
