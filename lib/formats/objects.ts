import { Row } from '../batch/row.js';
import type { Fields } from '../values/fields.js';
import type { Block } from './blocks.js';
import { createScanner } from './decoder.js';
import { type Input, isText, type TextInput } from './input.js';
import { faultError } from './scanner.js';

/** Returns a way to read any input as objects, a batch a call, and undefined at the end. Text adds to `lines`. */
export function objectReader(input: Input): (lines?: number[]) => Promise<Fields[] | undefined> {
  if (!isText(input)) return async () => (await input.read())?.rows;
  const { blocks } = input;
  const parse = blockParser(input);
  return async (lines) => {
    const block = await blocks.next();
    if (!block) return undefined;
    const rows = parse(block, lines);
    blocks.release(block);
    return rows;
  };
}

/** Returns what makes objects of a block's rows, and adds their lines to `lines`. Give it the blocks in order. */
export function blockParser({ layout, firstLine }: TextInput): (block: Block, lines?: number[]) => Fields[] {
  const scanner = createScanner(layout, { fields: [] });
  const row = new Row();
  return (block, lines) => {
    const rows: Fields[] = [];
    scanner.open(block);
    while (scanner.next(row)) {
      rows.push(scanner.object(row));
      lines?.push(firstLine + row.line);
    }
    if (scanner.fault) throw faultError(scanner.fault, firstLine);
    firstLine += scanner.line;
    return rows;
  };
}
