import { pack, unpack } from '../batch/pack.js';
import { locate } from '../errors.js';
import type { Input, ObjectInput } from '../formats/input.js';
import { objectReader } from '../formats/objects.js';
import { MAX_COLUMNS, tooManyColumns } from '../limits.js';
import type { Scope } from '../scope.js';
import { NameCache } from '../values/fields.js';
import { linesOf, Spool } from './spool.js';

/** Reads an input to its end, and returns one that gives the same rows again, with all their columns known. */
export async function holdInput(input: Input, scope: Scope, tempDir?: string): Promise<ObjectInput> {
  const spool = new Spool(scope, tempDir);
  const read = objectReader(input);
  const cache = new NameCache();
  const columns = new Set(input.columns);
  let known: readonly string[] = [];
  for (let rows = await read(); rows; rows = await read()) {
    await scope.breathe();
    for (const row of rows) {
      try {
        const names = cache.of(row);
        if (names !== known) for (const name of names) columns.add(name);
        known = names;
        if (columns.size > MAX_COLUMNS) throw tooManyColumns();
        spool.add(pack(row));
      } catch (error) {
        throw locate(error, { line: spool.count + 1, unit: 'row' });
      }
    }
  }
  const pieces = spool.pieces();
  const { typed, stored, types } = input;
  return {
    layout: { kind: 'objects' },
    unit: 'row',
    typed,
    stored,
    types,
    columns: [...columns],
    async read() {
      scope.check();
      const { done, value } = pieces.next();
      return done ? undefined : { rows: linesOf(value).map((line) => unpack(line)) };
    },
  };
}
