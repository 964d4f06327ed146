// Where a format cannot hold a value's type, the result may differ from after. That is never left unsaid.
import { quote } from '../../errors.js';
import { DelimitedEncoder } from '../../formats/delimited/encoder.js';
import { equalValues } from '../../values/equal.js';
import type { Fields } from '../../values/fields.js';
import { isPlainJson, parseJson, stringifyJson } from '../../values/json.js';
import { kindOf } from '../../values/kind.js';
import type { Output } from '../output/output.js';

export const UNTYPED_CHANGES =
  'flagged rows in a text file do not say what type each value has, so they took those of their columns. ' +
  'If after was typed and may differ in that, as "" does from null, use change events (.ndjson).';

export function keepsTypes({ encoder }: Output): boolean {
  return !(encoder instanceof DelimitedEncoder);
}

/** The same output, which adds a note for each column that it cannot write as it is, unless that is `excused`. */
export function notingLosses(output: Output, excused: (column: string) => boolean, notes: string[]): Output {
  const settled = new Set<string>();

  function check(name: string, value: unknown): void {
    if (isPlainJson(value) || settled.has(name)) return;
    const kind = kindOf(value);
    // A workbook holds nested values as JSON, and any other as it is.
    if ((output.encoder?.tabular && kind !== 'nested') || kind === 'null') return;
    if (equalValues(parseJson(stringifyJson(value)), value)) return;
    settled.add(name);
    if (excused(name)) return;
    const type = kind === 'timestamp' || kind === 'number' ? kind : 'text';
    notes.push(
      `JSON has no dates, bytes or NaN, so those in ${quote(name)} became strings. ` +
        `Give the column a "type" to compare the result, as in ${quote(`${name}:${type}`)}.`,
    );
  }

  return {
    get encoder() {
      return output.encoder;
    },
    get isFull() {
      return output.isFull;
    },
    settle: () => output.settle(),
    push(row: Fields) {
      output.push(row);
      if (output.encoder && keepsTypes(output)) for (const name in row) check(name, row[name]);
    },
  };
}
