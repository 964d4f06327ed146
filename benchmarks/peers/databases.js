// Each database's own client, bulk loader and staging-table recipes. They all work on a table `sales` of the standard
// shape. `open` returns what runs a script, what resets the table, and what stops the database.
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findProgram, isInstalled, startServer } from '../../test/db/support/servers.js';
import { timeProcess } from '../harness/process.js';

const VALUES = ['name', 'email', 'city', 'status', 'amount', 'quantity', 'updated_at', 'note'];
const COLUMNS = ['id', ...VALUES];
const of = (table, names = VALUES) => names.map((name) => `${table}.${name}`).join(', ');
const each = (spell, separator = ', ') => VALUES.map(spell).join(separator);

const definition = (time) =>
  `id VARCHAR(12), name VARCHAR(60), email VARCHAR(60), city VARCHAR(40), status VARCHAR(12), amount DECIMAL(10,2),
   quantity INTEGER, updated_at ${time}, note VARCHAR(100)`;

/** The members of a JSON object, spelled as the generator spells them. */
const members = (amount, time) =>
  COLUMNS.map((name) => `'${name}', ${{ amount, updated_at: time, note: "NULLIF(note, '')" }[name] ?? name}`).join(
    ', ',
  );

const copy = (table, file) => `\\copy ${table} FROM '${file}' (FORMAT csv, HEADER)`;

export const postgres = {
  name: 'PostgreSQL',
  isInstalled: isInstalled('postgres') && findProgram('psql'),
  create: [`CREATE TABLE sales (${definition('TIMESTAMP')}, PRIMARY KEY (id))`],
  load: (file) => [copy('sales', file)],
  settle: ['VACUUM ANALYZE sales'],
  select: [`SELECT json_build_object(${members('amount', 'updated_at::text')}) FROM sales`],
  recipes: {
    'staging, joins': (file) => [
      'BEGIN',
      'CREATE TEMP TABLE stage (LIKE sales)',
      copy('stage', file),
      'ANALYZE stage',
      'DELETE FROM sales t WHERE NOT EXISTS (SELECT FROM stage s WHERE s.id = t.id)',
      `MERGE INTO sales t USING stage s ON t.id = s.id
       WHEN MATCHED AND (${of('t')}) IS DISTINCT FROM (${of('s')}) THEN UPDATE SET (${VALUES}) = (${of('s')})
       WHEN NOT MATCHED THEN INSERT VALUES (${of('s', COLUMNS)})`,
      'COMMIT',
    ],
  },
  async open() {
    const { url: first, stop } = await startServer('postgres', { durable: true });
    const url = first.replace(/postgres$/, 'work');
    const psql = (to, script) => ({
      command: [findProgram('psql'), '-XqAt', '-v', 'ON_ERROR_STOP=1', to, ...script.flatMap((sql) => ['-c', sql])],
    });
    const administer = (...script) => timeProcess(psql(first, script));
    await administer('CREATE DATABASE work');
    return {
      url,
      stop,
      client: (script) => psql(url, script),
      save: () => administer('CREATE DATABASE saved TEMPLATE work'),
      restore: () => administer('DROP DATABASE work', 'CREATE DATABASE work TEMPLATE saved', 'CHECKPOINT'),
    };
  },
};

const loadData = (table, file) =>
  `LOAD DATA LOCAL INFILE '${file}' INTO TABLE ${table} CHARACTER SET utf8mb4
   FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' ESCAPED BY '' IGNORE 1 LINES
   (${COLUMNS.slice(0, -1)}, @note) SET note = NULLIF(@note, '')`;

/** MyISAM loads fastest, and the stage needs no rollback. */
const mariaStage = (file) => [
  `CREATE TEMPORARY TABLE stage (${definition('DATETIME')}, KEY (id)) ENGINE=MyISAM COLLATE utf8mb4_bin`,
  loadData('stage', file),
  'BEGIN',
  'DELETE t FROM sales t LEFT JOIN stage s ON s.id = t.id WHERE s.id IS NULL',
];

export const mariadb = {
  name: 'MariaDB',
  isInstalled: isInstalled('mysql') && findProgram('mariadb'),
  create: [`CREATE TABLE sales (${definition('DATETIME')}, PRIMARY KEY (id)) COLLATE utf8mb4_bin`],
  load: (file) => [loadData('sales', file)],
  settle: [],
  select: [`SELECT JSON_OBJECT(${members('amount', 'updated_at')}) FROM sales`],
  recipes: {
    'staging, joins': (file) => [
      ...mariaStage(file),
      `UPDATE sales t STRAIGHT_JOIN stage s ON s.id = t.id SET ${each((name) => `t.${name} = s.${name}`)}
       WHERE NOT (${each((name) => `t.${name} <=> s.${name}`, ' AND ')})`,
      'INSERT INTO sales SELECT s.* FROM stage s LEFT JOIN sales t ON s.id = t.id WHERE t.id IS NULL ORDER BY s.id',
      'COMMIT',
    ],
    'staging, upsert': (file) => [
      ...mariaStage(file),
      `INSERT INTO sales SELECT * FROM stage s ORDER BY id ON DUPLICATE KEY UPDATE ${each((name) => `${name} = s.${name}`)}`,
      'COMMIT',
    ],
  },
  async open() {
    const { url, stop } = await startServer('mysql', { durable: true });
    const { username, password, hostname, port } = new URL(url);
    const flags = ['--no-defaults', '-NBr', '--quick', '--local-infile', '--default-character-set=utf8mb4'];
    const client = (script) => ({
      command: [
        findProgram('mariadb'),
        ...flags,
        '-u',
        username,
        '-h',
        hostname,
        '-P',
        port,
        'rowdiff',
        '-e',
        script.join(';'),
      ],
      env: { MYSQL_PWD: password },
    });
    const run = (...script) => timeProcess(client(script));
    const copyRows = (from, to) => [
      `CREATE OR REPLACE TABLE ${to} LIKE ${from}`,
      `INSERT INTO ${to} SELECT * FROM ${from}`,
    ];
    return {
      url,
      stop,
      client,
      save: () => run(...copyRows('sales', 'saved')),
      restore: () => run(...copyRows('saved', 'sales'), 'ANALYZE TABLE sales', 'FLUSH TABLES sales FOR EXPORT'),
    };
  },
};

const CACHE = 'PRAGMA cache_size = -262144';
const importCsv = (table, file) => `.import --csv --skip 1 '${file}' ${table}`;
const sqliteStage = (file) => [
  CACHE,
  'PRAGMA temp_store = MEMORY',
  'BEGIN',
  `CREATE TEMP TABLE stage (${definition('DATETIME')})`,
  importCsv('stage', file),
  "UPDATE stage SET note = NULL WHERE note = ''",
  'CREATE INDEX temp.stage_id ON stage (id)',
  'DELETE FROM sales WHERE id NOT IN (SELECT id FROM stage)',
];

export const sqlite = {
  name: 'SQLite',
  isInstalled: findProgram('sqlite3'),
  create: ['PRAGMA journal_mode = WAL', `CREATE TABLE sales (${definition('DATETIME')}, PRIMARY KEY (id))`],
  load: (file) => [CACHE, importCsv('sales', file)],
  settle: ["UPDATE sales SET note = NULL WHERE note = ''", 'ANALYZE'],
  select: [`SELECT json_object(${members('amount', 'updated_at')}) FROM sales`],
  recipes: {
    'staging, joins': (file) => [
      ...sqliteStage(file),
      `UPDATE sales AS t SET (${VALUES}) = (${of('s')}) FROM stage s WHERE s.id = t.id AND (${of('t')}) IS NOT (${of('s')})`,
      'INSERT INTO sales SELECT * FROM stage WHERE id NOT IN (SELECT id FROM sales)',
      'COMMIT',
    ],
    'staging, upsert': (file) => [
      ...sqliteStage(file),
      `INSERT INTO sales SELECT * FROM stage WHERE true ORDER BY id ON CONFLICT (id)
       DO UPDATE SET (${VALUES}) = (${of('excluded')}) WHERE (${VALUES}) IS NOT (${of('excluded')})`,
      'COMMIT',
    ],
  },
  async open() {
    const dir = mkdtempSync(join(tmpdir(), 'rowdiff-sqlite-'));
    const [work, saved] = ['work.db', 'saved.db'].map((name) => join(dir, name));
    return {
      url: `sqlite:${work}`,
      stop: () => rmSync(dir, { recursive: true }),
      client: (script) => ({ command: [findProgram('sqlite3'), '-bail', work, ...script] }),
      save: () => copyFileSync(work, saved),
      restore: () => copyFileSync(saved, work),
    };
  },
};
