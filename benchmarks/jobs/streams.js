import { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { pairFiles } from '../datasets/files.js';
import { changeEvents } from '../datasets/truth.js';
import { readRecords } from '../harness/read.js';
import { library } from '../harness/rowdiff.js';

/** Both sides as sorted arrays of objects. Each is parsed by itself, so equal rows are never the same object. */
export async function loadObjects(dataset) {
  const sides = [];
  for (const path of pairFiles(dataset, 'sorted', 'ndjson')) {
    const rows = [];
    await readRecords(path, (row) => rows.push(row));
    sides.push(rows);
  }
  return sides;
}

/** The cheapest object stream, so that the source hides as little as possible of what follows it. */
export function source(rows) {
  let next = 0;
  return new Readable({
    objectMode: true,
    read() {
      while (next < rows.length) if (!this.push(rows[next++])) return;
      this.push(null);
    },
  });
}

export const sink = (emit) =>
  new Writable({
    objectMode: true,
    write(record, _encoding, done) {
      emit(record);
      done();
    },
  });

/** A maker of contenders that pipe both sorted `sides`, each made a stream by `open`, through `diff`. */
export function pipedDiff(dataset, sides, open) {
  const expected = changeEvents(dataset);
  return (name, options) => ({
    name,
    expected,
    ordered: true,
    async run(emit) {
      const { diff } = await library();
      const operator = diff({ key: dataset.key.join(), sorted: true, ...options });
      await Promise.all([pipeline(open(sides[0]), operator, sink(emit)), pipeline(open(sides[1]), operator.after)]);
    },
  });
}
