// Throwaway database servers, for the tests and the benchmarks. Each lives in a temporary folder, listens on a free
// loopback port only, and has a random password.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { onExit } from 'signal-exit';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';
const START_MS = 60_000;

/** The path of a program, or undefined. Debian keeps servers off the usual PATH. */
export function findProgram(name) {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES).sort((a, b) => b - a) : [];
  const folders = [
    ...versions.map((version) => join(DEBIAN_POSTGRES, version, 'bin')),
    ...process.env.PATH.split(delimiter),
    '/usr/sbin',
  ];
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

const KINDS = {
  postgres: {
    programs: ['initdb', 'postgres'],
    stopSignal: 'SIGQUIT',
    url: (password, port) => `postgres://rowdiff:${password}@127.0.0.1:${port}/postgres`,
    secrets: (password) => password,
    install: ({ data, secrets }) => [
      '-D',
      data,
      '-U',
      'rowdiff',
      '-A',
      'scram-sha-256',
      '--pwfile',
      secrets,
      '-E',
      'UTF8',
      '--no-locale',
      '--no-sync',
    ],
    serve: ({ data, port }, durable) => [
      '-D',
      data,
      '-p',
      port,
      '-h',
      '127.0.0.1',
      '-k',
      '',
      ...(durable ? [] : ['-F']),
    ],
    async ping(url) {
      const client = new pg.Client(url);
      await client.connect().finally(() => client.end());
    },
  },
  mysql: {
    programs: ['mariadb-install-db', 'mariadbd'],
    stopSignal: 'SIGKILL',
    url: (password, port) => `mysql://rowdiff:${password}@127.0.0.1:${port}/rowdiff`,
    secrets: (password) =>
      `CREATE DATABASE rowdiff;\nGRANT ALL ON *.* TO rowdiff@'127.0.0.1' IDENTIFIED BY '${password}' WITH GRANT OPTION;\n`,
    install: ({ data }) => [
      '--no-defaults',
      `--datadir=${data}`,
      '--skip-test-db',
      '--innodb-flush-log-at-trx-commit=0',
    ],
    serve: ({ dir, data, port, secrets }, durable) => [
      '--no-defaults',
      `--datadir=${data}`,
      `--tmpdir=${dir}`,
      `--socket=${join(dir, 'socket')}`,
      '--bind-address=127.0.0.1',
      `--port=${port}`,
      `--init-file=${secrets}`,
      '--skip-name-resolve',
      '--character-set-server=utf8mb4',
      // InnoDB goes round the system's file cache, so with its small default it would read a large table from disk.
      ...(durable
        ? ['--innodb-buffer-pool-size=1G', '--key-buffer-size=256M']
        : ['--innodb-flush-log-at-trx-commit=0', '--debug-no-sync']),
    ],
    ping: async (url) => (await mysql.createConnection(url)).end(),
  },
};

export const isInstalled = (kind) => KINDS[kind].programs.every(findProgram);

/** Returns `{ url, stop }`. Unless it is `durable`, the server does not wait for the disk. */
export async function startServer(kind, { durable = false } = {}) {
  const { programs, stopSignal, install, serve, ping, ...spell } = KINDS[kind];
  const [installer, server] = programs.map(findProgram);
  const dir = mkdtempSync(join(tmpdir(), `rowdiff-${kind}-`));
  const password = randomUUID();
  const places = { dir, data: join(dir, 'data'), secrets: join(dir, 'secrets'), port: await freePort() };
  const url = spell.url(password, places.port);
  const options = { ...unprivileged(), cwd: dir };
  let child;
  const remove = () => rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  const forget = onExit(() => void [child?.kill(stopSignal), remove()]);
  const isRunning = () => child?.exitCode === null && child.signalCode === null;

  async function stop() {
    if (isRunning()) await Promise.all([once(child, 'exit'), child.kill(stopSignal)]);
    remove();
    forget();
  }

  try {
    writeFileSync(places.secrets, spell.secrets(password), { mode: 0o644 });
    if (options.uid) chownSync(dir, options.uid, options.gid);
    await promisify(execFile)(installer, install(places), options);
    child = spawn(server, serve(places, durable), { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
    let log = '';
    child.stderr.on('data', (text) => {
      log = (log + text).slice(-2000);
    });
    for (
      const deadline = Date.now() + START_MS;
      !(await ping(url).then(
        () => true,
        () => false,
      ));
      await setTimeout(50)
    ) {
      if (!isRunning() || Date.now() > deadline) throw new Error(`${server} did not start:\n${log}`);
    }
  } catch (error) {
    await stop();
    throw error;
  }
  return { url, stop };
}

/** Neither server will run as root. */
function unprivileged() {
  if (process.getuid?.() !== 0) return {};
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return String(port);
}
