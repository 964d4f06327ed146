import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { describe, expect, test } from 'vitest';
import { diff, readRows, writeChanges } from '../../index.ts';
import { counts, DIALECTS, database, failure, NEW_CSV, NEW_ROWS, SALES_ROWS, sales } from './support/databases.js';

const csvRows = (text) => readRows(Readable.from([text]));

async function write(rows, options) {
  const writer = writeChanges(options);
  await pipeline(rows, writer);
  return counts(writer.stats);
}

describe.each(DIALECTS)('%s', (dialect) => {
  test('applies the events of a diff against the same table, on one connection', async () => {
    const db = await sales(dialect);
    const changes = diff({ key: 'id', before: readRows(db.client, { table: 'sales' }), after: csvRows(NEW_CSV) });
    expect(await write(changes, { target: db.client, table: 'sales' })).toBe('+1 -2 ~1 =0');
    expect(await db.all()).toEqual(NEW_ROWS);
  });

  test("takes the events' own key, which the two sides may name differently", async () => {
    const db = await sales(dialect);
    const after = csvRows('fruit,units\napple,11\npear,20\nplum,30\nfig,40\n');
    const changes = diff({
      key: 'name=fruit',
      before: readRows(db.url, { table: 'sales' }),
      after,
      sharedColumns: true,
    });
    await write(changes, { ...db.to, map: { fruit: 'name' } });
    expect(await db.all()).toEqual(['1|apple|11', '2|pear|20', '3|plum|30', '4|fig|40']);
  });

  test('applies flagged rows under renamed marks, and does not write the mark', async () => {
    const db = await sales(dialect);
    const rows = csvRows(
      'id,name,units,op\n1,apple,10,Identical\n2,pear,20,D\n3,plum,33,Changed\n4,,,D\n6,kiwi,60,Added\n',
    );
    expect(await write(rows, { ...db.to, preset: 'finedatalink', column: 'op', codes: { removed: 'D' } })).toBe(
      '+1 -2 ~1 =1',
    );
    expect(await db.all()).toEqual(NEW_ROWS);
  });

  test('writes an empty CSV cell to a NOT NULL text column, but not the null of a typed row', async () => {
    const db = await database(dialect, 'CREATE TABLE t (id INTEGER PRIMARY KEY, a TEXT NOT NULL, b TEXT)');
    const to = { target: db.url, table: 't' };
    await write(csvRows('_change,id,a,b\nadded,1,,\n'), to);
    await write(
      diff({ key: 'id', before: readRows(db.url, { table: 't' }), after: csvRows('id,a,b\n1,,x\n2,,\n') }),
      to,
    );
    expect((await failure(write([{ _change: 'added', id: 3, a: null }], to))).code).toBe('BAD_VALUE');
    expect(await db.rows('SELECT * FROM t ORDER BY id')).toEqual(['1||x', '2||null']);
  });

  test('refuses a key that is changed twice, also where the rows are written in parts', async () => {
    const db = await sales(dialect, 'CREATE UNIQUE INDEX one ON sales (units)');
    const rows = csvRows('_change,id,units\nchanged,1,20\nchanged,2,21\nchanged,3,31\nchanged,2,22\n');
    expect((await failure(write(rows, db.to))).message).toContain('a key comes twice');
    expect(await db.all()).toEqual(SALES_ROWS);
  });

  test('writes many rows quickly where the key has no index', { timeout: 20_000 }, async () => {
    const db = await database(dialect, 'CREATE TABLE t (part INTEGER, at TIMESTAMP NULL, n INTEGER)');
    const to = { target: db.url, table: 't', key: 'part,at', where: 'part > 0' };
    const rows = (_change, part) =>
      Array.from({ length: 15_000 }, (_, n) => ({ _change, part, at: new Date(1e12 + n * 1000), n }));
    await write(rows('added', 1), to);
    if (dialect === 'sqlite') await db.run("UPDATE t SET at = replace(at, ' ', 'T')");
    expect(await write([...rows('changed', 1), ...rows('added', 2)], to)).toBe('+15000 -0 ~15000 =0');
  });

  test('marks and revives rows', async () => {
    const db = await sales(dialect, 'ALTER TABLE sales ADD gone INTEGER');
    const options = { ...db.to, softDelete: { gone: 1 } };
    await write(
      [1, 2].map((id) => ({ _change: 'removed', id })),
      options,
    );
    await write(
      [2, 9].map((id) => ({ _change: 'added', id, units: 0 })),
      options,
    );
    expect(await db.rows('SELECT id, units, gone FROM sales WHERE gone IS NOT NULL ORDER BY id')).toEqual([
      '1|10|1',
      '2|0|0',
      '9|0|0',
    ]);
  });

  test.for([
    [
      'a change to a missing row',
      { _change: 'changed', id: 9, units: 1 },
      'CHANGE_CONFLICT',
      'id=9 cannot be updated: no row has its key',
    ],
    ['the removal of a missing row', { _change: 'removed', id: 9 }, 'CHANGE_CONFLICT', 'id=9 cannot be deleted'],
    ['a key that is there', { _change: 'added', id: 2 }, 'ROW_REFUSED', 'id=2 cannot be inserted'],
    ['a bad value', { _change: 'added', id: 9, units: 0.5 }, 'BAD_VALUE', 'changes, row 2: in the row id=9'],
    ['an unknown code', { _change: 'moved', id: 9 }, 'BAD_ROW', '"moved"'],
    ['a row without a code', { id: 9 }, 'BAD_ROW', 'changes, row 2'],
    ['too many deletes', { _change: 'removed', id: 2 }, 'TOO_MANY_DELETES', '2 of its 5 rows', '20%'],
  ])('refuses %s, and writes nothing', async ([, row, code, words, maxDeletes]) => {
    const db = await sales(dialect);
    const error = await failure(write([{ _change: 'removed', id: 1 }, row], { ...db.to, maxDeletes }));
    expect(error).toMatchObject({ code, message: expect.stringContaining(words) });
    expect(await db.all()).toEqual(SALES_ROWS);
  });

  test('writes nothing if the changes break off, or if there are none', async () => {
    const db = await sales(dialect);
    async function* changes() {
      yield { _change: 'removed', id: 1 };
      throw new Error('The diff broke.');
    }
    expect((await failure(write(changes(), db.to))).message).toBe('The diff broke.');
    expect(await write([], db.to)).toBe('+0 -0 ~0 =0');
    expect(await db.all()).toEqual(SALES_ROWS);
  });
});

test('finds a key that SQLite holds in another spelling', async () => {
  const db = await database(
    'sqlite',
    `CREATE TABLE t (id INTEGER, at DATETIME, n INTEGER, PRIMARY KEY (id, at));
     INSERT INTO t VALUES (1, '2024-01-01T10:00:00Z', 0), (2, '2024-01-01 11:00:00+01:00', 0), (3, '2024-01-01 10:00:00', 0)`,
  );
  const to = { target: db.url, table: 't' };
  const row = (_change, id) => ({ _change, id, at: new Date('2024-01-01T10:00:00Z'), n: id });
  await write([row('changed', 1), row('removed', 2), row('changed', 3)], to);
  expect((await failure(write([row('added', 1)], to))).message).toContain('its key is there already');
  expect(await db.rows('SELECT * FROM t')).toEqual(['1|2024-01-01T10:00:00Z|1', '3|2024-01-01 10:00:00|3']);
});
