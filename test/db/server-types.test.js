// Types that a server would round, cut or respell without a word.
import { pipeline } from 'node:stream/promises';
import { describe, expect, test } from 'vitest';
import { readRows, sync, writeChanges } from '../../index.ts';
import { counts, csv, database, failure, has } from './support/databases.js';

const onServers = (cases) => cases.filter(([dialect]) => has(dialect));

async function column(dialect, type) {
  const domain = dialect === 'postgres' ? 'CREATE DOMAIN price AS NUMERIC(5,2);' : '';
  const { client } = await database(dialect, `${domain} CREATE TABLE t (id INTEGER PRIMARY KEY, v ${type})`);
  const to = { target: client, table: 't', maxDeletes: '100%' };
  const sourceOf = (v) =>
    typeof v === 'string' ? csv(`id,v\n1,"${v.replaceAll('"', '""')}"\n`) : { source: [{ id: 1, v }] };
  return {
    sync: (v, more) => sync({ ...to, ...sourceOf(v), ...more }).then(counts),
    write: (v) => pipeline([{ _change: 'added', id: 1, v }], writeChanges(to)),
    read: async () => (await readRows(client, { table: 't' }).toArray())[0]?.v,
  };
}

describe.runIf(has('postgres') || has('mysql'))('a value', () => {
  test.for(
    onServers([
      ['postgres', 'MONEY', '1.005', '$1.01'],
      ['postgres', 'MONEY', '-$1,000.005', '-$1,000.01'],
      ['postgres', 'MONEY', 1e-7, '$0.00'],
      ['postgres', 'MONEY[]', '{1.005}', '{$1.01}'],
      ['postgres', 'INTERVAL', '1.0000006 seconds', '00:00:01.000001'],
      ['postgres', 'INTERVAL(0)', '1.6 s', '00:00:02'],
      ['postgres', 'INTERVAL DAY', '1 day 02:00', '1 day'],
      ['postgres', 'INTERVAL(0)[]', '{1.6 s}', '{00:00:02}'],
      ['postgres', 'TIMETZ(0)', '10:00:00.6+02', '10:00:01+02'],
      ['postgres', 'TSRANGE', '[2024-01-01 00:00:00.0000001,)', '["2024-01-01 00:00:00",)'],
      ['postgres', 'NUMERIC(5,2)[]', '{{1, NULL}, {"1.005", 2}}', '{{1.00,NULL},{1.01,2.00}}'],
      ['postgres', 'price[]', [1.005], '{1.01}'],
      ['postgres', 'REAL[]', '{16777217}', '{1.6777216e+07}'],
      ['postgres', 'DATE[]', '{2024-01-02 10:00}', '{2024-01-02}'],
      ['postgres', 'DATE', '10000-01-02 10:00', '10000-01-02'],
    ]),
  )('in %s, %s takes %s only if it may round', async ([dialect, type, given, rounded]) => {
    const db = await column(dialect, type);
    const refusal = { code: 'BAD_VALUE', message: expect.stringContaining('--round') };
    expect(await failure(db.sync(given))).toMatchObject(refusal);
    expect(await failure(db.write(given))).toMatchObject(refusal);
    expect(await db.sync(given, { round: true })).toBe('+1 -0 ~0 =0');
    expect(await db.read()).toBe(rounded);
    expect(await db.sync(given, { round: true })).toBe('+0 -0 ~0 =1');
  });

  test.for(
    onServers([
      ['postgres', 'MONEY', '($1,234.500)', '-$1,234.50'],
      ['postgres', 'MONEY', '1,5', '$1.50'],
      ['postgres', 'INTERVAL MINUTE', '5', '00:05:00'],
      ['postgres', 'INTERVAL MINUTE TO SECOND(1)', '1:30.50', '00:01:30.5'],
      [
        'postgres',
        'TEXT[]',
        String.raw`{ a b , "c,\"\\", "", null, "NULL", d\  , [e=}`,
        String.raw`{"a b","c,\"\\","",NULL,"NULL","d ",[e=}`,
      ],
      ['postgres', 'TEXT[]', ['a"', null, ''], String.raw`{"a\"",NULL,""}`],
      ['postgres', 'INT[]', '[0:1]={1,2}', '[0:1]={1,2}'],
      ['postgres', 'INT[]', '{}', '{}'],
      ['postgres', 'BOX[]', '{(1,1),(0,0);(2,2),(0,0)}', '{(1,1),(0,0);(2,2),(0,0)}'],
      ['postgres', 'TIMESTAMP[]', '{2024-01-01 02:00+02}', '{"2024-01-01 00:00:00"}'],
      ['postgres', 'TIMESTAMPTZ', '10000-01-01 07:00:00+02', '10000-01-01 05:00:00+00'],
      ['postgres', 'TIMESTAMP', '9999-12-31T23:00:00-05:00', '10000-01-01 04:00:00'],
      ['postgres', 'TIMESTAMPTZ', '0044-03-15 01:00:00+02 BC', '0044-03-14 23:00:00+00 BC'],
      ['mysql', 'INET6', '2001:0DB8:0:0::0001', '2001:db8::1'],
      ['mysql', 'INET6', '::FFFF:102:304', '::ffff:1.2.3.4'],
      ['mysql', 'INET6', '1:0:3:4:5:6:7:8', '1::3:4:5:6:7:8'],
      ['mysql', 'INET4', '010.0.000.1', '10.0.0.1'],
      ['mysql', 'YEAR', '0', 0],
      ['mysql', 'YEAR', '1901', 1901],
      ['mysql', 'TINYTEXT', `${'é'.repeat(127)} `, `${'é'.repeat(127)} `],
      ['mysql', 'TINYTEXT CHARSET latin1', 'é'.repeat(255), 'é'.repeat(255)],
    ]),
  )('in %s, %s is given %s once, as a value or as a key', async ([dialect, type, given, held]) => {
    const db = await column(dialect, type);
    expect(await db.sync(given)).toBe('+1 -0 ~0 =0');
    expect(await db.read()).toBe(held);
    expect(await db.sync(given)).toBe('+0 -0 ~0 =1');
    expect(await db.sync(given, { key: 'id,v' })).toBe('+0 -0 ~0 =1');
  });

  test.for(
    onServers([
      ['postgres', 'VARCHAR(2)[]', 'longer than 2', '{"ab  "}'],
      ['postgres', 'MONEY', 'not a number', '$1,2,3'],
      ['mysql', 'TINYTEXT', 'longer than 255 bytes', `${'é'.repeat(127)}  `],
      ['mysql', 'TINYTEXT CHARSET latin1', 'longer than 255', 'a'.padEnd(256)],
      ['mysql', 'YEAR', 'neither 0 nor from 1901', '24'],
      ['mysql', 'INET6', 'not an IPv6 address', '::1]/x'],
    ]),
  )('in %s, %s refuses what is %s', async ([dialect, type, words, given]) => {
    const db = await column(dialect, type);
    expect(await failure(db.sync(given))).toMatchObject({ code: 'BAD_VALUE', message: expect.stringContaining(words) });
  });
});
