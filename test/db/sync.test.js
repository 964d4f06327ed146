import { describe, expect, test } from 'vitest';
import { readRows, sync } from '../../index.ts';
import { folder } from '../support/files.js';
import { counts, csv, DIALECTS, database, failure, NEW_CSV, NEW_ROWS, SALES_ROWS, sales } from './support/databases.js';

const NEW_OBJECTS = [
  { id: 6, name: 'kiwi', units: 60 },
  { id: 1, name: 'apple', units: 10 },
  { id: 3, name: 'plum', units: 33 },
  { id: 5, name: 'lime', units: 50 },
];

test.for([
  ['a bad value in NDJSON', 'ndjson', '{"id":1}\n\n\n{"id":2,"units":"x"}\n'],
  ['a key twice in NDJSON', 'ndjson', '{"id":1}\n\n\n{"id":1}\n'],
  ['a bad value in a JSON array', 'json', '[\n{"id":1},\n\n{"id":2,"units":"x"}]'],
])('names the line of %s', async ([, format, text]) => {
  const { to } = await sales('sqlite');
  expect((await failure(sync({ ...to, source: [text], format }))).message).toMatch(/line 4\b/);
});

describe.each(DIALECTS)('%s', (dialect) => {
  test.for([
    ['a CSV file', () => ({ source: folder({ 'new.csv': NEW_CSV })('new.csv') })],
    ['CSV, value by value', () => ({ ...csv(NEW_CSV), shortcuts: false })],
    ['objects', () => ({ source: NEW_OBJECTS })],
    ['NDJSON', () => ({ source: NEW_OBJECTS.map((row) => `${JSON.stringify(row)}\n`), format: 'ndjson' })],
  ])('writes only the difference from %s, and nothing the second time', async ([, source]) => {
    const db = await sales(dialect);
    const stats = await sync({ ...db.to, ...source() });
    expect(stats).toEqual({ added: 1, removed: 2, changed: 1, identical: 2, skipped: 0, columns: { units: 1 } });
    expect(await db.all()).toEqual(NEW_ROWS);
    expect(counts(await sync({ ...db.to, ...source() }))).toBe('+0 -0 ~0 =4');
  });

  test.for(['client', 'pool'])("reads and writes through the caller's own %s, and leaves it usable", async (kind) => {
    const db = await sales(dialect);
    const target = kind === 'pool' ? db.pool() : db.client;
    const source = readRows(target, { query: 'SELECT id, name, units + 1 AS units FROM sales WHERE id < 4' });
    expect(counts(await sync({ source, target, table: 'sales' }))).toBe('+0 -2 ~3 =0');
    expect((await failure(sync({ ...csv('id,units\n1,x\n'), target, table: 'sales' }))).code).toBe('BAD_VALUE');
    expect(counts(await sync({ ...csv(NEW_CSV), target, table: 'sales' }))).toBe('+2 -1 ~2 =0');
    expect(await db.all()).toEqual(NEW_ROWS);
  });

  test("refuses a connection that is inside the caller's transaction, and leaves that open", async () => {
    const db = await sales(dialect);
    await db.run('BEGIN; DELETE FROM sales WHERE id > 1');
    expect((await failure(sync({ ...csv(NEW_CSV), target: db.client, table: 'sales' }))).message).toMatch(
      'inside a transaction',
    );
    expect(await readRows(db.client, { table: 'sales' }).toArray()).toEqual([{ id: 1, name: 'apple', units: 10 }]);
    expect(await db.all()).toEqual(['1|apple|10']);
    await db.run('ROLLBACK');
    expect(await db.all()).toEqual(SALES_ROWS);
  });

  test("writes only the source's columns, which match in any case or by a map", async () => {
    const db = await sales(dialect);
    await sync({
      ...db.to,
      ...csv('sold,ID,note\n11,1,a\n20,2,b\n30,3,c\n70,7,d\n'),
      map: { sold: 'units' },
      ignore: ['note'],
    });
    expect(await db.all()).toEqual(['1|apple|11', '2|pear|20', '3|plum|30', '7|null|70']);
  });

  test('takes a column that first appears in a late object for null in the earlier ones', async () => {
    const db = await sales(dialect);
    await sync({ ...db.to, source: [{ id: 1 }, { id: 2 }, { id: 3, units: 3 }] });
    expect(await db.all()).toEqual(['1|apple|null', '2|pear|null', '3|plum|3']);
  });

  test('writes an ignored column only along with a change', async () => {
    const db = await sales(dialect);
    await sync({ ...db.to, ...csv('id,name,units\n1,apple,0\n2,PEAR,0\n3,plum,0\n'), ignore: ['units'] });
    expect(await db.all()).toEqual(['1|apple|10', '2|PEAR|0', '3|plum|30']);
  });

  test.for([
    ['a column that the table lacks', csv('id,unit\n1,1\n'), 'UNKNOWN_COLUMN', 'Did you mean "units"?'],
    ['a source without the key', csv('name\nx\n'), 'UNKNOWN_COLUMN', '"id", which is in the primary key'],
    ['a table that is not there', { ...csv(NEW_CSV), table: 'sale' }, 'UNKNOWN_TABLE', 'table "sale"'],
    ['a key twice', csv('id\n1\n2\n3\n01\n'), 'DUPLICATE_KEY', 'lines 2 and 5'],
    ['a null key', csv(`${NEW_CSV},x,1\n`), 'BAD_VALUE', 'NOT NULL'],
    ['a bad value', csv(`${NEW_CSV}7,x,many\n`), 'BAD_VALUE', 'line 6: in the row id="7", the column "units"'],
    ['a torn row', csv(`${NEW_CSV}7,x\n`), 'RAGGED_ROW', 'line 6'],
    ['an empty source', csv('id,name\n'), 'TOO_MANY_DELETES', 'the source is empty'],
    ['no objects', { source: [] }, 'TOO_MANY_DELETES', 'the source is empty'],
    ['deleting over half', csv('id\n1\n2\n'), 'TOO_MANY_DELETES', '3 of its 5 rows'],
    ['deleting over a count', { ...csv(NEW_CSV), maxDeletes: 1 }, 'TOO_MANY_DELETES', 'the limit is 1.'],
    ['deleting over a share', { ...csv(NEW_CSV), maxDeletes: '39%' }, 'TOO_MANY_DELETES', 'the limit is 39%'],
    ['a bad condition', { ...csv(NEW_CSV), where: 'colour = 1' }, 'DATABASE_FAILED', 'colour'],
    ['unequal nulls', { ...csv(NEW_CSV), equalNull: false }, 'BAD_OPTION', 'equalNull'],
  ])('refuses %s, and writes nothing', async ([, options, code, words]) => {
    const db = await sales(dialect);
    expect(await failure(sync({ ...db.to, ...options }))).toMatchObject({
      code,
      message: expect.stringContaining(words),
    });
    expect(await db.all()).toEqual(SALES_ROWS);
  });

  test('empties the table when the limit allows it', async () => {
    const db = await sales(dialect);
    expect(counts(await sync({ ...db.to, source: [], maxDeletes: '100%' }))).toBe('+0 -5 ~0 =0');
    expect(await db.all()).toEqual([]);
  });

  test('writes only the types of change that are asked for', async () => {
    const db = await sales(dialect);
    expect(await sync({ ...db.to, ...csv(NEW_CSV), only: ['removed'] })).toMatchObject({
      removed: 2,
      added: 0,
      skipped: 2,
    });
    expect(await db.all()).toEqual(['1|apple|10', '3|plum|30', '5|lime|50']);
  });

  test('gives the plan of a dry run, and writes nothing', async () => {
    const db = await sales(dialect);
    expect((await sync({ ...db.to, ...csv(NEW_CSV), dryRun: true })).plan).toEqual([
      { type: 'removed', key: { id: 2 } },
      { type: 'changed', key: { id: 3 }, columns: { units: { before: '30', after: '33' } } },
      { type: 'removed', key: { id: 4 } },
      { type: 'added', key: { id: 6 } },
    ]);
    expect(await db.all()).toEqual(SALES_ROWS);
  });

  test('keeps to its slice, where a value that is set may complete the primary key', async () => {
    const db = await database(
      dialect,
      `CREATE TABLE t (region VARCHAR(2), id INTEGER, n INTEGER, PRIMARY KEY (region, id));
       INSERT INTO t VALUES ('EU', 1, 1), ('EU', 2, 2), ('US', 1, 1), ('US', 2, 2), ('US', 3, 3)`,
    );
    await sync({
      ...csv('id,n\n1,9\n3,9\n'),
      target: db.url,
      table: 't',
      where: "t.region = 'EU' -- ours?",
      set: { region: 'EU' },
    });
    expect(await db.rows('SELECT * FROM t ORDER BY 1, 2')).toEqual(['EU|1|9', 'EU|3|9', 'US|1|1', 'US|2|2', 'US|3|3']);
  });

  test.for([
    ['a new row', '1,10\n2,20\n9,90\n', 'id=9'],
    ['a row that is changed to be', '1,10\n2,99\n', 'id=2'],
    ['a row whose key is', '1,10\n2,20\n5,1\n', 'id=5'],
  ])('refuses %s outside the slice', async ([, rows, key]) => {
    const db = await sales(dialect);
    const error = await failure(sync({ ...db.to, ...csv(`id,units\n${rows}`), where: 'units < 25' }));
    expect(error).toMatchObject({ code: 'OUTSIDE_SLICE', message: expect.stringContaining(key) });
    expect(await db.all()).toEqual(SALES_ROWS);
  });

  test.for([
    ['BOOLEAN', true, 'gone'],
    ["VARCHAR(9) DEFAULT 'live'", "it's gone", "gone <> 'live'"],
    [dialect === 'mysql' ? 'DATETIME' : 'TIMESTAMP', 'now', 'gone IS NOT NULL'],
  ])('marks rows in a %s column in place of deleting them, and revives them', async ([type, gone, isMarked]) => {
    const db = await sales(dialect, `ALTER TABLE sales ADD gone ${type}`);
    const options = { ...db.to, softDelete: { gone } };
    const marked = () => db.rows(`SELECT id, units FROM sales WHERE ${isMarked} ORDER BY id`);
    expect(counts(await sync({ ...options, ...csv(NEW_CSV) }))).toBe('+1 -2 ~1 =2');
    expect(await marked()).toEqual(['2|20', '4|40']);
    expect(counts(await sync({ ...options, ...csv(NEW_CSV) }))).toBe('+0 -0 ~0 =4');
    expect(counts(await sync({ ...options, ...csv(`${NEW_CSV}2,pear,22\n`) }))).toBe('+1 -0 ~0 =4');
    expect(await marked()).toEqual(['4|40']);
    expect(await db.rows(`SELECT units FROM sales WHERE id = 2 AND NOT (${isMarked})`)).toEqual(['22']);
  });

  test('sets a value on the written rows only', async () => {
    const db = await sales(dialect, 'ALTER TABLE sales ADD batch INTEGER');
    await sync({ ...db.to, ...csv(NEW_CSV), set: { batch: '7' } });
    expect(await db.rows('SELECT id FROM sales WHERE batch = 7 ORDER BY id')).toEqual(['3', '6']);
  });

  test('matches composite keys with nulls, and keys that differ only in case or in a space', async () => {
    const text = { sqlite: 'TEXT COLLATE NOCASE', postgres: 'TEXT', mysql: 'TEXT' }[dialect];
    const db = await database(
      dialect,
      `CREATE TABLE t (a ${text}, b INTEGER, n INTEGER);
       INSERT INTO t VALUES ('x', NULL, 1), (NULL, 1, 2), (NULL, NULL, 3), ('x', 1, 4), ('X', 1, 5), ('x ', 1, 6), ('', 1, 7)`,
    );
    const source = [
      { a: 'x', b: null, n: 11 },
      { a: null, b: null, n: 33 },
      { a: 'X', b: 1, n: 55 },
      { a: 'x ', b: 1, n: 6 },
      { a: '', b: 1, n: 7 },
    ];
    expect(counts(await sync({ source, target: db.url, table: 't', key: 'a,b' }))).toBe('+0 -2 ~3 =2');
    expect(await db.rows('SELECT * FROM t ORDER BY n')).toEqual([
      'x |1|6',
      '|1|7',
      'x|null|11',
      'null|null|33',
      'X|1|55',
    ]);
  });

  test('refuses a table in which a key repeats', async () => {
    const db = await sales(dialect, "UPDATE sales SET name = 'apple', units = 10 WHERE id = 2");
    const options = { ...db.to, ...csv('name,units\napple,10\nplum,1\nfig,1\n'), key: 'name' };
    expect((await failure(sync(options))).code).toBe('DUPLICATE_KEY');
    expect((await failure(sync({ ...options, duplicates: 'first' }))).code).toBe('DUPLICATE_KEY');
  });

  test('takes awkward names and values as text, in a table named with its schema', async () => {
    const db = await database(
      dialect,
      `CREATE TABLE "Odd ""T?" ("K.e;y" VARCHAR(40) PRIMARY KEY, "se\`lect $1 ?" TEXT)`,
    );
    const values = ["'); DROP TABLE x; --", '\\N', '\\.', 'a\tb\r\nc\\', '"', '?', '北京 😀'];
    const source = values.map((value) => ({ 'K.e;y': value, 'se`lect $1 ?': value }));
    const to = { target: db.url, table: `${db.schema}."odd ""t?"` };
    await sync({ ...to, source: source.map((row) => ({ ...row, 'se`lect $1 ?': 'old' })) });
    expect(counts(await sync({ ...to, source }))).toBe('+0 -0 ~7 =0');
    expect((await db.rows('SELECT * FROM "Odd ""T?"')).sort()).toEqual(
      values.map((value) => `${value}|${value}`).sort(),
    );
    const lines = values.map((value) => `"${value.replaceAll('"', '""')}"`).map((cell) => `${cell},${cell}\n`);
    expect(counts(await sync({ ...to, ...csv(`K.e;y,se\`lect $1 ?\n${lines.slice(1).join('')}`) }))).toBe(
      '+0 -1 ~0 =6',
    );
  });

  test('leaves generated columns to the database, and keeps the ids that it is given', async () => {
    const id = {
      sqlite: 'INTEGER PRIMARY KEY AUTOINCREMENT',
      postgres: 'INTEGER GENERATED ALWAYS AS IDENTITY PRIMARY KEY',
      mysql: 'INTEGER AUTO_INCREMENT PRIMARY KEY',
    }[dialect];
    const db = await database(
      dialect,
      `CREATE TABLE t (id ${id}, n INTEGER, twice INTEGER GENERATED ALWAYS AS (n * 2) STORED)`,
    );
    const to = { target: db.url, table: 't' };
    await sync({ ...to, ...csv('id,n,twice\n0,1,0\n7,2,0\n') });
    expect(counts(await sync({ ...to, ...csv('id,n,twice\n0,1,0\n7,3,0\n') }))).toBe('+0 -0 ~1 =1');
    await sync({ ...to, ...csv('n\n1\n3\n4\n'), key: 'n' });
    expect(await db.rows('SELECT * FROM t ORDER BY id')).toEqual(['0|1|2', '7|3|6', '8|4|8']);
  });
});
