import { type Input, isText, type ObjectBatch } from './input.js';
import { objectReader } from './objects.js';

/** Returns a way to read any input as an input of objects is read, with the lines of its rows. */
export function batchReader(input: Input): () => Promise<ObjectBatch | undefined> {
  if (!isText(input)) return () => input.read();
  const read = objectReader(input);
  return async () => {
    for (;;) {
      const lines: number[] = [];
      const rows = await read(lines);
      if (rows?.length !== 0) return rows && { rows, lines };
    }
  };
}
