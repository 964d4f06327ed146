import { describe, expect, test } from 'vitest';
import { sync } from '../../index.ts';
import { counts, csv, DIALECTS, database, failure, has } from './support/databases.js';

async function table(dialect, sql) {
  const db = await database(dialect, sql);
  return {
    all: () => db.rows('SELECT * FROM t ORDER BY id'),
    sync: (text, more) => sync({ ...csv(text), target: db.url, table: 't', maxDeletes: '100%', ...more }).then(counts),
  };
}

describe.each(DIALECTS)('%s', (dialect) => {
  const tree = (rule) =>
    table(
      dialect,
      `CREATE TABLE t (id INTEGER PRIMARY KEY, up INTEGER, FOREIGN KEY (up) REFERENCES t (id) ON DELETE ${rule});
       INSERT INTO t VALUES (1, NULL), (2, 1), (3, 2), (4, NULL)`,
    );
  const ranks = () =>
    table(
      dialect,
      'CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER UNIQUE); INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)',
    );

  describe.each(['NO ACTION', 'RESTRICT', 'CASCADE', 'SET NULL'])('a tree with ON DELETE %s', (rule) => {
    test('takes rows that move from a deleted parent to new ones', async () => {
      const db = await tree(rule);
      expect(await db.sync('id,up\n2,5\n3,2\n4,\n5,6\n6,7\n7,\n')).toBe('+3 -1 ~1 =2');
      expect(await db.all()).toEqual(['2|5', '3|2', '4|null', '5|6', '6|7', '7|null']);
    });

    test('loses a whole branch', async () => {
      const db = await tree(rule);
      expect(await db.sync('id,up\n4,\n')).toBe('+0 -3 ~0 =1');
      expect(await db.all()).toEqual(['4|null']);
    });
  });

  test.for([
    ['a cascade that would delete rows of the source', 'id,up\n2,1\n3,2\n4,\n', 'left with 1 rows, not 3'],
    ['a row whose parent never comes', 'id,up\n1,\n5,9\n6,1\n', 'the row id=5 cannot be inserted'],
  ])('refuses %s', async ([, text, words]) => {
    const db = await tree('CASCADE');
    expect((await failure(db.sync(text))).message).toContain(words);
    expect(await db.all()).toEqual(['1|null', '2|1', '3|2', '4|null']);
  });

  test('a dry run names a row outside the slice, if the condition is on columns that are written', async () => {
    const db = await ranks();
    const dry = { where: 't.n < 3', dryRun: true };
    for (const [text, id] of [
      ['id,n\n1,1\n2,7\n', 2],
      ['id,n\n1,1\n8,\n', 8],
    ]) {
      expect((await failure(db.sync(text, dry))).message).toContain(`the row id=${id} is outside the slice`);
    }
    expect(await db.sync('id,n\n1,1\n8,0\n', dry)).toBe('+1 -1 ~0 =1');
    expect(await db.sync('id\n1\n8\n', dry)).toBe('+1 -1 ~0 =1');
    expect(await db.all()).toEqual(['1|1', '2|2', '3|3']);
  });

  test('unique values pass along a chain of rows, and to a new one', async () => {
    const db = await ranks();
    expect(await db.sync('id,n\n1,2\n2,3\n3,4\n4,1\n')).toBe('+1 -0 ~3 =0');
    expect(await db.all()).toEqual(['1|2', '2|3', '3|4', '4|1']);
  });

  test('a swap of unique values is refused whole', async () => {
    const db = await ranks();
    expect(await failure(db.sync('id,n\n1,2\n2,1\n3,9\n'))).toMatchObject({
      code: 'ROW_REFUSED',
      message: expect.stringContaining('If rows swap unique values'),
    });
    expect(await db.all()).toEqual(['1|1', '2|2', '3|3']);
  });
});

describe.runIf(has('postgres'))('postgres', () => {
  test.for([
    ['bit(3)', '10111'],
    ['varchar(2)[]', '{abcd}'],
    ['inet', 'nowhere'],
  ])('%s refuses %s, and does not cut it to fit', async ([type, value]) => {
    const db = await table('postgres', `CREATE TABLE t (id INTEGER PRIMARY KEY, v ${type})`);
    expect(await failure(db.sync(`id,v\n1,${value}\n`))).toMatchObject({
      code: 'BAD_VALUE',
      message: expect.stringContaining('the column "v"'),
    });
  });

  test('rows are inserted through a view', async () => {
    const db = await table('postgres', 'CREATE TABLE u (id INTEGER, n INTEGER); CREATE VIEW t AS SELECT * FROM u');
    await db.sync('id,n\n1,3\n', { key: 'id' });
    expect(await db.all()).toEqual(['1|3']);
  });
});

describe('sqlite', () => {
  test('ANY outside a strict table refuses text that it would turn into a number', async () => {
    const db = await table('sqlite', 'CREATE TABLE t (id INTEGER PRIMARY KEY, v ANY)');
    expect((await failure(db.sync('id,v\n1,007\n'))).message).toContain('SQLite would make it 7');
  });

  test("a dry run tests the slice under the column's collation", async () => {
    const db = await table('sqlite', 'CREATE TABLE t (id INTEGER PRIMARY KEY, v TEXT COLLATE NOCASE)');
    expect(await db.sync('id,v\n1,EU\n', { where: "v = 'eu'", dryRun: true })).toBe('+1 -0 ~0 =0');
  });

  test('a marked row is revived though its key has another spelling', async () => {
    const db = await table(
      'sqlite',
      "CREATE TABLE t (id DATETIME PRIMARY KEY, gone BOOLEAN); INSERT INTO t VALUES ('2024-01-01T10:00:00Z', 1)",
    );
    await db.sync('id\n2024-01-01 10:00:00\n', { softDelete: { gone: true } });
    expect(await db.all()).toEqual(['2024-01-01T10:00:00Z|0']);
  });
});
