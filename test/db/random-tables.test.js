import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sync } from '../../index.ts';
import { csv, DIALECTS, database } from './support/databases.js';

const text = fc.string({
  unit: fc.constantFrom('a', 'A', 'N', ',', '"', '\\', '\t', '\n', '\r', ' ', 'é', '😀'),
  minLength: 1,
  maxLength: 3,
});
const row = fc.tuple(
  fc.option(fc.constantFrom('a', 'A', 'a,', '\\N', '"')),
  fc.integer({ min: -1, max: 1 }),
  fc.option(text),
);
const table = fc.uniqueArray(row, { selector: ([a, b]) => `${a} ${b}`, minLength: 1 });

const cell = (value) => (/[",\r\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : (value ?? ''));
const SOURCES = [
  (rows) => csv(`a,b,v\n${rows.map((cells) => `${cells.map(cell)}\n`).join('')}`),
  (rows) => ({ source: rows.map(([a, b, v]) => ({ a, b, v })) }),
];

test.for(DIALECTS)(
  '%s: whatever a table held, it then holds its source, and a second sync writes nothing',
  async (dialect) => {
    const db = await database(dialect, 'CREATE TABLE t (a VARCHAR(9), b INTEGER NOT NULL, v TEXT)');
    const to = { target: db.client, table: 't', key: 'a,b', maxDeletes: '100%' };
    const property = fc.asyncProperty(
      table,
      fc.constantFrom(...SOURCES),
      fc.constantFrom(...SOURCES),
      async (rows, first, second) => {
        await sync({ ...to, ...first(rows) });
        expect((await db.rows('SELECT * FROM t')).sort()).toEqual(
          rows.map((cells) => cells.map(String).join('|')).sort(),
        );
        expect((await sync({ ...to, ...second(rows) })).identical).toBe(rows.length);
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 25 });
  },
);
