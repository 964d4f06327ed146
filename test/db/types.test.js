import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { diff, LosslessNumber, readRows, sync, Timestamp } from '../../index.ts';
import { counts, csv, DIALECTS, database, failure, has } from './support/databases.js';

const UUID = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';

/** For each type: its SQL by dialect, spellings of one value, that value as it is read, and the nearest other value. */
const TYPES = {
  bigint: {
    sql: 'BIGINT',
    same: ['9007199254740993', '+9007199254740993.0'],
    read: 9007199254740993n,
    other: '9007199254740992',
  },
  decimal: { sql: 'DECIMAL(10,2)', same: ['1.5', '1.500', '15e-1', '1,5'], read: 1.5, other: '1.51' },
  'long decimal': {
    sql: { postgres: 'NUMERIC', mysql: 'DECIMAL(40,21)' },
    same: ['0.100000000000000000001', '.1000000000000000000010'],
    read: new LosslessNumber('0.100000000000000000001'),
    other: '0.1',
  },
  double: {
    sql: 'DOUBLE PRECISION',
    same: ['0.30000000000000004', '3.0000000000000004441e-1'],
    read: 0.1 + 0.2,
    other: '0.3',
  },
  float: {
    sql: { postgres: 'REAL', mysql: 'FLOAT' },
    same: ['1234.567', '1234.5670166015625'],
    read: 1234.567,
    other: '1234.5671',
  },
  boolean: { sql: 'BOOLEAN', same: ['true', 'T', '1', 'yes'], read: true, other: 'false' },
  date: {
    sql: 'DATE',
    same: ['2024-02-29', '2024-02-29T00:00:00Z', '29 Feb 2024'],
    read: Timestamp.parse('2024-02-29'),
    other: '2024-03-01',
  },
  timestamp: {
    sql: { sqlite: 'DATETIME', postgres: 'TIMESTAMP', mysql: 'DATETIME(6)' },
    same: ['2024-03-31 02:30:00.000001', '2024-03-31T04:30:00.000001+02:00'],
    read: Timestamp.parse('2024-03-31T02:30:00.000001Z'),
    other: '2024-03-31 02:30:00.000002',
  },
  instant: {
    sql: { sqlite: 'TIMESTAMP', postgres: 'TIMESTAMPTZ', mysql: 'TIMESTAMP(6) NULL' },
    same: ['2024-01-01T05:45:00+05:45', '2024-01-01'],
    read: Timestamp.parse('2024-01-01T00:00:00Z'),
    other: '2024-01-01T00:00:00+05:45',
  },
  time: { sql: 'TIME(3)', same: ['9:05:00.50', '09:05:00.5'], read: '09:05:00.5', other: '09:05' },
  binary: {
    sql: { sqlite: 'BLOB', postgres: 'BYTEA', mysql: 'VARBINARY(9)' },
    same: ['\\x00ff5c', '\\x00FF5C'],
    read: Buffer.from([0, 255, 92]),
    other: '\\x00ff5c00',
  },
  json: {
    sql: { sqlite: 'JSON', postgres: 'JSONB', mysql: 'JSON' },
    same: ['{"b": [1.50], "a": 9007199254740993}', '{"a":9007199254740993,"b":[1.5]}'],
    read: { a: 9007199254740993n, b: [1.5] },
    other: '{"a":9007199254740993,"b":[1.5],"c":null}',
    isKey: false,
  },
  uuid: {
    sql: 'UUID',
    same: [UUID.toUpperCase(), UUID.replaceAll('-', '')],
    read: UUID,
    other: UUID.replace('11', '12'),
  },
  char: { sql: { postgres: 'CHAR(5)', mysql: 'CHAR(5)' }, same: ['ab ', 'ab', 'ab      '], read: 'ab', other: 'Ab' },
  text: { sql: 'VARCHAR(9)', same: ['é '], read: 'é ', other: 'E' },
  interval: { sql: { postgres: 'INTERVAL' }, same: ['90 minutes', '1:30'], read: '01:30:00', other: '1 day' },
  array: { sql: { postgres: 'INT[]' }, same: ['{1, 2}', '{"1",2}'], read: '{1,2}', other: '{2,1}' },
  bits: { sql: { mysql: 'BIT(12)' }, same: ['258', '0258'], read: 258, other: '1' },
  set: { sql: { mysql: "SET('a','b')" }, same: ['b,a', 'a,b'], read: 'a,b', other: 'a' },
  untyped: { sql: { sqlite: '' }, same: ['01'], read: '01', other: '1' },
};

const typesOf = (dialect) =>
  Object.entries(TYPES)
    .map(([name, type]) => ({ ...type, name, sql: typeof type.sql === 'string' ? type.sql : type.sql[dialect] }))
    .filter(({ sql }) => sql !== undefined);
const cell = (text) => `"${text.replaceAll('"', '""')}"`;
const changesOf = (before, after) => diff({ key: 'id', before, after }).toArray();

describe.each(DIALECTS)('%s', (dialect) => {
  test.for(typesOf(dialect))(
    '$name: no spelling is a change, and the nearest other value is',
    async ({ sql, same, read, other, isKey }) => {
      const db = await database(dialect, `CREATE TABLE t (id INTEGER PRIMARY KEY, v ${sql})`);
      const to = { target: db.client, table: 't', maxDeletes: '100%' };
      const run = async (source, key) => counts(await sync({ ...to, ...source, key }));
      const text = (value) => csv(`id,v\n1,${cell(value)}\n2,\n`);
      expect(await run(text(same[0]))).toBe('+2 -0 ~0 =0');
      expect(await readRows(db.client, { table: 't' }).toArray()).toEqual([
        { id: 1, v: read },
        { id: 2, v: null },
      ]);
      expect(await readRows(db.client, { query: 'SELECT id, v FROM t WHERE id = 2' }).toArray()).toEqual([
        { id: 2, v: null },
      ]);
      for (const spelling of same) expect(await run(text(spelling))).toBe('+0 -0 ~0 =2');
      expect(await run({ source: [{ id: 1, v: read }, { id: 2 }] })).toBe('+0 -0 ~0 =2');
      expect(await run(text(other))).toBe('+0 -0 ~1 =1');
      expect(await run(text(other))).toBe('+0 -0 ~0 =2');
      if (isKey === false) return;
      expect(await run(text(same[0]), 'id,v')).toBe('+1 -1 ~0 =1');
      expect(await run(text(same.at(-1)), 'id,v')).toBe('+0 -0 ~0 =2');
      expect(await run(text(other), 'id,v')).toBe('+1 -1 ~0 =1');
    },
  );

  test.for([
    ['DECIMAL(5,2)', '1.005', 'more than 2 decimal places', 1.01],
    ['DECIMAL(5,2)', '-0.004', 'more than 2 decimal places', 0],
    ['DECIMAL(5,2)', '1000', 'out of range'],
    ['INTEGER', '-2.5', 'has a fraction', -3],
    ['BIGINT', '9223372036854775808', 'is not from'],
    ['DOUBLE PRECISION', '9007199254740993', 'would become 9007199254740992', 9007199254740992],
    ['DATE', '2024-01-02 10:00', 'time of day', Timestamp.parse('2024-01-02')],
    ['DATE', '2023-02-29', 'not a date'],
    ['BOOLEAN', 'maybe', 'neither true nor false'],
    ['JSON', '{a}', 'not JSON'],
    ['UUID', 'abc', 'not a UUID'],
    ...(dialect === 'sqlite'
      ? [
          ['NUMERIC', '0.100000000000000000001', 'SQLite would make it 0.1'],
          ['STRING', '007', 'SQLite would make it 7'],
        ]
      : [
          ['VARCHAR(2)', 'ab ', 'longer than 2'],
          [
            'TIMESTAMP(2)',
            '2024-12-31 23:59:59.995',
            'more than 2 decimal places',
            Timestamp.parse('2025-01-01T00:00Z'),
          ],
        ]),
  ])('%s cannot hold %s, unless it may be rounded', async ([sql, value, words, rounded]) => {
    const db = await database(dialect, `CREATE TABLE t (id INTEGER PRIMARY KEY, v ${sql})`);
    const options = { ...csv(`id,v\n1,${value}\n`), target: db.client, table: 't' };
    const refusal = { code: 'BAD_VALUE', line: 2, message: expect.stringContaining(words) };
    expect(await failure(sync(options))).toMatchObject(refusal);
    if (rounded === undefined) {
      expect((await failure(sync({ ...options, round: true }))).message).toMatch(words);
      return;
    }
    await sync({ ...options, round: true });
    const [{ v }] = await readRows(db.client, { table: 't' }).toArray();
    expect(typeof v === 'bigint' ? Number(v) : v).toEqual(rounded);
    expect(counts(await sync({ ...options, round: true }))).toBe('+0 -0 ~0 =1');
  });

  test('tells "" from null for objects, and not for CSV, whose empty cell is "" where null is not allowed', async () => {
    const db = await database(
      dialect,
      "CREATE TABLE t (id INTEGER PRIMARY KEY, a TEXT, b TEXT NOT NULL); INSERT INTO t VALUES (1, '', '')",
    );
    const to = { target: db.url, table: 't' };
    expect(counts(await sync({ ...to, ...csv('id,a,b\n1,,\n2,,\n') }))).toBe('+1 -0 ~0 =1');
    expect(await db.rows('SELECT * FROM t ORDER BY id')).toEqual(['1||', '2|null|']);
    expect(
      counts(
        await sync({
          ...to,
          source: [
            { id: 1, a: null },
            { id: 2, a: '' },
          ],
        }),
      ),
    ).toBe('+0 -0 ~2 =0');
    expect(await db.rows('SELECT * FROM t ORDER BY id')).toEqual(['1|null|', '2||']);
  });

  test("reads a file's own way with numbers, dates and nulls, and never the table that way", async () => {
    const db = await database(
      dialect,
      'CREATE TABLE t (id INTEGER PRIMARY KEY, n DECIMAL(9,3), d DATE); INSERT INTO t VALUES (1, 1.234, NULL)',
    );
    const options = {
      target: db.url,
      table: 't',
      ...csv('id,n,d\n1,1.234,NA\n2,"0,5",01/02/2024\n3,NA,13/02/2024\n'),
      null: ['NA'],
    };
    expect(counts(await sync(options))).toBe('+2 -0 ~1 =0');
    expect((await readRows(db.url, { table: 't' }).toArray()).map(({ n, d }) => `${n} ${d}`)).toEqual([
      '1234 null',
      '0.5 2024-02-01',
      'null 2024-02-13',
    ]);
    expect(counts(await sync(options))).toBe('+0 -0 ~0 =3');
  });

  test('keeps JSON null and JSON strings through a copy from table to table', async () => {
    const db = await database(
      dialect,
      `CREATE TABLE a (id INTEGER PRIMARY KEY, v JSON); CREATE TABLE b (id INTEGER PRIMARY KEY, v JSON);
       INSERT INTO a VALUES (1, NULL), (2, 'null'), (3, '"x"'), (4, '"1"'), (5, '1'), (6, '""')`,
    );
    await sync({ source: readRows(db.url, { table: 'a' }), target: db.url, table: 'b' });
    expect(await db.rows('SELECT v FROM b WHERE v IS NOT NULL ORDER BY id')).toEqual(['null', '"x"', '"1"', '1', '""']);
  });

  test.for(DIALECTS)('copies every shared type to %s, and then finds no difference', async (other) => {
    const names = typesOf(other).map(({ name }) => name);
    const shared = typesOf(dialect).filter(({ name }) => names.includes(name));
    const create = (each) =>
      `CREATE TABLE t (id INTEGER PRIMARY KEY, ${typesOf(each)
        .filter(({ name }) => shared.some((type) => type.name === name))
        .map(({ name, sql }) => `"${name}" ${sql}`)})`;
    const [from, to] = [await database(dialect, create(dialect)), await database(other, create(other))];
    const text = `id,${shared.map(({ name }) => name)}\n1,${shared.map(({ same }) => cell(same[0]))}\n`;
    await sync({ ...csv(text), target: from.url, table: 't' });
    const table = ({ url }) => readRows(url, { table: 't' });
    expect(counts(await sync({ source: table(from), target: to.url, table: 't' }))).toBe('+1 -0 ~0 =0');
    expect(counts(await sync({ source: table(from), target: to.url, table: 't' }))).toBe('+0 -0 ~0 =1');
    expect(await changesOf(table(from), table(to))).toEqual([]);
  });
});

test.runIf(has('postgres'))('compares a table with one whose database lacks its types, and with a file', async () => {
  const typed = await database(
    'postgres',
    `CREATE TABLE t (id UUID, ok BOOLEAN, at TIMESTAMPTZ, code CHAR(4), doc JSON);
     INSERT INTO t VALUES ('${UUID}', true, '2024-01-01 02:00+02', 'ab', '{"a": 1, "b": 2}')`,
  );
  const plain = await database(
    'sqlite',
    `CREATE TABLE t (id TEXT, ok INTEGER, at TEXT, code TEXT, doc TEXT);
     INSERT INTO t VALUES ('${UUID.toUpperCase()}', 1, '2024-01-01 00:00:00', 'ab  ', '{"b":2,"a":1}')`,
  );
  const file = readRows(
    Readable.from([`id,ok,at,code,doc\n${UUID.toUpperCase()},t,2024-01-01,ab  ,"{""b"":2,""a"":1}"\n`]),
  );
  expect(await changesOf(readRows(typed.url, { table: 't' }), readRows(plain.url, { table: 't' }))).toEqual([]);
  expect(await changesOf(readRows(typed.url, { query: 'TABLE t' }), file)).toEqual([]);
});

test('finds the rows of SQLite by their keys as stored, however those are spelled', async () => {
  const db = await database(
    'sqlite',
    `CREATE TABLE t (at DATETIME, id, n INTEGER, PRIMARY KEY (at, id));
     INSERT INTO t VALUES ('2024-01-01T00:00:00Z', 1, 1), ('2024-01-02T00:00:00.000Z', 2, 2), ('2024-01-03', 'c', 3)`,
  );
  expect(counts(await sync({ ...csv('at,id,n\n2024-01-01,1,9\n2024-01-03,c,3\n'), target: db.url, table: 't' }))).toBe(
    '+0 -1 ~1 =1',
  );
  expect(await db.rows('SELECT *, typeof(id) FROM t')).toEqual([
    '2024-01-01T00:00:00Z|1|9|integer',
    '2024-01-03|c|3|text',
  ]);
});
