import { Row } from '../batch/row.js';
import type { Fields } from '../values/fields.js';
import { createScanner } from './decoder.js';
import { type Input, isText } from './input.js';
import { faultError } from './scanner.js';

/** Returns a way to read any input as objects, a batch a call, and undefined at the end. Text adds to `lines`. */
export function objectReader(input: Input): (lines?: number[]) => Promise<Fields[] | undefined> {
  if (!isText(input)) return async () => (await input.read())?.rows;
  const { blocks, layout } = input;
  const scanner = createScanner(layout, { fields: [] });
  const row = new Row();
  let { firstLine } = input;
  return async (lines) => {
    const block = await blocks.next();
    if (!block) return undefined;
    const rows: Fields[] = [];
    scanner.open(block);
    while (scanner.next(row)) {
      rows.push(scanner.object(row));
      lines?.push(firstLine + row.line);
    }
    if (scanner.fault) throw faultError(scanner.fault, firstLine);
    firstLine += scanner.line;
    blocks.release(block);
    return rows;
  };
}
