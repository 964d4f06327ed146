import { Row } from '../batch/row.js';
import type { Fields } from '../values/fields.js';
import type { Block } from './blocks.js';
import { createScanner } from './decoder.js';
import { type Input, isText, type ObjectBatch, type TextInput } from './input.js';
import { faultError } from './scanner.js';

/** Returns a way to read any input as an input of objects is read. */
export function batchReader(input: Input): () => Promise<ObjectBatch | undefined> {
  if (!isText(input)) return () => input.read();
  const { blocks } = input;
  const parse = blockParser(input);
  return async () => {
    for (let block = await blocks.next(); block; block = await blocks.next()) {
      const batch = parse(block);
      blocks.release(block);
      if (batch.rows.length > 0) return batch;
    }
    return undefined;
  };
}

/** Returns what makes objects of a block's rows. Give it the blocks in order. */
export function blockParser({ layout, firstLine }: TextInput): (block: Block) => ObjectBatch {
  const scanner = createScanner(layout, { fields: [] });
  const row = new Row();
  return (block) => {
    const lines: number[] = [];
    const rows: Fields[] = [];
    scanner.open(block);
    while (scanner.next(row)) {
      rows.push(scanner.object(row));
      lines.push(firstLine + row.line);
    }
    if (scanner.fault) throw faultError(scanner.fault, firstLine);
    firstLine += scanner.line;
    return { rows, lines };
  };
}
