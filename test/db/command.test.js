import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { rowdiff } from '../support/command.js';
import { folder } from '../support/files.js';
import { DIALECTS, database, NEW_CSV, NEW_ROWS, SALES, SALES_ROWS, sales } from './support/databases.js';

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const syncSales = (url, flags = [], options = {}) =>
  rowdiff(['sync', '-', url, '--table', 'sales', ...flags], { input: NEW_CSV, ...options });

test('shows the plan of a dry run, then syncs, and writes the counts', async () => {
  const db = await sales('sqlite');
  const stats = folder()('stats.json');
  expect(syncSales(db.url, ['--dry-run'])).toMatchObject({
    status: 0,
    stdout: 'delete id=2\ndelete id=4\nupdate id=3: units "30" -> "33"\ninsert id=6\n',
    stderr: '1 added, 2 removed, 1 changed, 2 identical (dry run: nothing was written)\n',
  });
  expect(await db.all()).toEqual(SALES_ROWS);
  expect(syncSales(db.url, ['--stats', stats])).toMatchObject({ status: 0, stdout: '' });
  expect(JSON.parse(readFileSync(stats))).toMatchObject({ added: 1, removed: 2, changed: 1, identical: 2 });
  expect(await db.all()).toEqual(NEW_ROWS);
});

test('takes every flag for writing', async () => {
  const db = await sales('sqlite', 'ALTER TABLE sales ADD note TEXT; ALTER TABLE sales ADD gone BOOLEAN');
  const flags = [
    '--map',
    'sold=units',
    '--where',
    'id < 4',
    '--set',
    'note=a=b,c',
    '--soft-delete',
    'gone=true',
    '--round',
  ];
  const { stderr } = syncSales(db.url, [...flags, '--only', 'changed,removed', '--max-deletes', '2'], {
    input: 'id,sold\n1,10.6\n0,1\n',
  });
  expect(stderr).toBe('0 added, 2 removed, 1 changed, 0 identical, 1 skipped\n');
  expect(await db.rows('SELECT id, units, note, gone FROM sales WHERE note NOT NULL')).toEqual([
    '1|11|a=b,c|null',
    '2|20|a=b,c|1',
    '3|30|a=b,c|1',
  ]);
});

test('syncs from a table of the same name, another table or a query, in one file too', async () => {
  const from = await sales('sqlite', 'CREATE TABLE few AS SELECT * FROM sales WHERE id > 1');
  const to = await database('sqlite', SALES.split(';')[0]);
  const run = (target, ...flags) => rowdiff(['sync', from.url, target.url, '--table', 'sales', ...flags]).stderr;
  expect(run(to)).toBe('5 added, 0 removed, 0 changed, 0 identical\n');
  expect(run(to, '--query', 'SELECT id FROM few')).toBe('0 added, 1 removed, 0 changed, 4 identical\n');
  expect(run(from, '--source-table', 'few')).toBe('0 added, 1 removed, 0 changed, 4 identical\n');
});

test('diff and sort read tables, write NDJSON for them, and never write over the database', async () => {
  const db = await sales('sqlite');
  const diff = rowdiff([
    'diff',
    db.url,
    db.url,
    '-k',
    'id',
    '--table',
    'sales',
    '--after-query',
    'SELECT * FROM sales WHERE id > 1',
  ]);
  expect(diff).toMatchObject({
    status: 1,
    stdout: '{"type":"removed","key":{"id":1},"before":{"id":1,"name":"apple","units":10}}\n',
  });
  expect(rowdiff(['sort', db.url, '-k', 'name', '--query', 'SELECT name FROM sales LIMIT 3']).stdout).toBe(
    '{"name":"apple"}\n{"name":"pear"}\n{"name":"plum"}\n',
  );
  for (const args of [
    ['sort', db.url, '-k', 'id', '--table', 'sales', '-o', db.path],
    ['diff', db.url, db.url, '--table', 'sales', '-o', db.path],
    ['sync', '-', db.url, '--table', 'sales', '--stats', db.path],
  ]) {
    expect(rowdiff(args, { input: NEW_CSV })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('is also an input'),
    });
  }
});

test('does not create a database file that is missing', () => {
  const path = folder()('typo.db');
  expect(syncSales(`sqlite:${path}`).status).toBe(2);
  expect(existsSync(path)).toBe(false);
});

test('names the install command for a driver that is missing', () => {
  const at = folder();
  cpSync(inProject('dist'), at(), { recursive: true });
  const { stderr } = spawnSync(
    process.execPath,
    [at('cli.cjs'), 'sort', `sqlite:${at('a.db')}`, '-k', 'id', '--table', 't'],
    { encoding: 'utf8' },
  );
  expect(stderr).toMatch('npm install better-sqlite3@12');
});

test('the example runs', () => {
  const { stdout } = spawnSync(process.execPath, [inProject('examples/sync/refresh.js')], { encoding: 'utf8' });
  expect(stdout).toMatch('09:30  1 added, 2 removed, 1 changed, 3 identical');
});

describe.each(DIALECTS.filter((dialect) => dialect !== 'sqlite'))('%s', (dialect) => {
  test("takes the password from the client's usual variable", async () => {
    const db = await sales(dialect);
    const { password } = new URL(db.url);
    const env = { ...process.env, [dialect === 'mysql' ? 'MYSQL_PWD' : 'PGPASSWORD']: password };
    expect(syncSales(db.url.replace(`:${password}`, ''), [], { env }).status).toBe(0);
    expect(await db.all()).toEqual(NEW_ROWS);
  });

  test('prints no password, whatever is wrong with the URL', async () => {
    const { url } = await sales(dialect);
    const withPassword = (password) => url.replace(new URL(url).password, password);
    const wrong = [
      withPassword('hunter2'),
      withPassword('x/hunter2'),
      withPassword('x#hunter2'),
      `x${withPassword('hunter2')}`,
    ];
    for (const { status, stderr } of [
      ...wrong.map((each) => syncSales(each)),
      rowdiff(['sort', wrong[3], '-k', 'id', '--table', 't']),
    ]) {
      expect(status).toBe(2);
      expect(stderr).toMatch(/^rowdiff: .*URL.*\n$/);
      expect(stderr).not.toMatch('hunter2');
    }
  });
});
