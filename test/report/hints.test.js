import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { Report } from '../../index.ts';
import { BIN } from '../support/command.js';
import { folder } from '../support/files.js';
import { csv, reportOn } from './support.js';

const hintsOf = async (before, after, options) =>
  (await reportOn(before, after, options, new Report({ hintsOnly: true }))).findings.hints;
const table = (values) => csv('id,v', values.length, (id) => `${id},"${values[id]}"`);

describe('spelling', () => {
  test.each([
    [[' a'], ['a'], '--trim'],
    [['A '], ['a'], '--trim --ignore-case'],
    [['e\u0301'], ['é'], '--normalize'],
    [['NA', 'x'], ['', 'y'], '--null NA'],
    [['\\N'], ['NULL'], "--null '\\N,NULL'"],
    [['007'], ['7'], '--type v:number'],
    [['1234', '2.5'], ['1.234', '2,5'], '--type v:number'],
    [['1234'], ['1,234'], '--type v:number --after-decimal point'],
    [['2024-03-15'], ['15 Mar 2024'], '--type v:date'],
    [['11/02/2024'], ['2024-11-02'], '--type v:date --before-date-order mdy'],
    [['2024-03-15T10:00:00Z'], ['2024-03-15 11:00+01'], '--type v:timestamp'],
    [['yes'], ['true'], '--type v:boolean'],
  ])('%j against %j suggests %s, for values and for keys', async (before, after, flags) => {
    expect(await hintsOf(table(before), table(after))).toMatchObject([{ flags }]);
    if (flags.includes('boolean')) return;
    expect(await hintsOf(table(before), table(after), { key: 'v' })).toMatchObject([{ flags }]);
  });

  test.each([
    ['cat', 'dog'],
    ['1.234', '1234'],
    ['02/11/2024', '11/02/2024'],
    ['2024-03-15', '2024-03-15 10:00'],
    ['NA', 'EU'],
  ])('%j against %j is a real change', async (before, after) => {
    expect(await hintsOf(table([before]), table([after]))).toEqual([]);
  });

  test('names the columns and how many of their changes it is', async () => {
    const [{ text }] = await hintsOf(table(['a', 'b', 'c']), table(['A', 'B', 'x']));
    expect(text).toBe('Values differ only in spelling in "v" (2 of 3: letter case). To ignore that, add:');
  });

  test('suggests a type for text against numbers', async () => {
    expect(await hintsOf([{ id: 1, v: '5' }], [{ id: 1, v: 5 }])).toMatchObject([{ flags: '--type v:number' }]);
  });

  test('finds keys whose two spellings lie far apart in key order', async () => {
    const ids = (text) => csv('id', 20_000, (index) => text(500_000 - index * 23));
    const [before, after] = [ids((id) => String(id).padStart(9, '0')), ids(String)];
    const [{ text, flags }] = await hintsOf(before, after);
    expect(text).toMatch(
      /^Added and removed keys differ only in spelling in "id" \(leading zeros, as in "0+(\d+)" and "\1"\)/,
    );
    expect(flags).toBe('--type id:number');
  });

  test.each(["it's $HOME; a,b: `pwd`\\", 'two\nlines', '金额 (元)'])(
    'the flags for a column %j can be pasted',
    (name) => {
      const path = folder({ 'a.csv': `id,"${name}"\n1,1.50\n`, 'b.csv': `id,"${name}"\n1,1.5\n` });
      const env = { ...process.env, NODE: process.execPath, BIN };
      const run = (flags) =>
        spawnSync('bash', ['-c', `"$NODE" "$BIN" diff a.csv b.csv -k id ${flags}`], {
          cwd: path(),
          env,
          encoding: 'utf8',
        });
      const { status, stderr } = run('');
      expect(status).toBe(1);
      expect(run(stderr.trimEnd().split('\n').at(-1)).status).toBe(0);
    },
  );
});

describe('keys', () => {
  test('without a key, names the unique columns', async () => {
    const hints = await hintsOf('city,id,mail\nA,1,x\nA,2,y\n', 'city,ID,mail\nA,1,x\nB,2,y\n', { key: undefined });
    expect(hints).toEqual([{ text: expect.stringContaining('"id", "mail"'), flags: '--key id' }]);
  });

  test('names a combination where no one column is unique', async () => {
    const rows = (last) => `shop,sku,n\nA,1,5\nA,2,5\nB,1,${last}\n`;
    expect(await hintsOf(rows(5), rows(6), { key: undefined })).toMatchObject([{ flags: '--key shop,sku' }]);
  });

  test('shows a key of each input when none meet', async () => {
    const [{ text }] = await hintsOf('id\nC1\nC2\nC3\n', 'id\n1\n2\n3\n');
    expect(text).toContain('No key is in both inputs: before has id="C1", and after has id="1"');
  });

  test('counts the keys that repeat on each side, and lists the first', async () => {
    const failure = reportOn('id\na\na\na\nb\nc\nc\nd\nd\ne\ne\n', 'id\nb\nb\nc\n');
    await expect(failure).rejects.toMatchObject({ code: 'DUPLICATE_KEY', side: 'before', line: 3 });
    await expect(failure).rejects.toThrow(
      'In all, 4 keys repeat in before (id="a"; id="c"; id="d"; ...) and 1 key repeats in after (id="b").',
    );
  });
});
