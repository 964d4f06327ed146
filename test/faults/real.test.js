import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BIN, rowdiff } from '../support/command.js';
import { folder } from '../support/files.js';
import { range } from '../support/rows.js';

const isLinux = existsSync('/dev/full');

test.runIf(isLinux)('a temporary file that the system stops from growing is one error, on any thread', () => {
  const path = folder({ 'a.csv': `id,note\n${range(200_000, (id) => `${id},${'x'.repeat(50)}\n`).join('')}` });
  const args = 'sort a.csv --key id --memory 1MB --threads 2 --temp-dir .'.split(' ');
  const { status, stdout, stderr } = spawnSync(
    'sh',
    ['-c', 'ulimit -f 10000; exec "$@"', 'sh', process.execPath, BIN, ...args],
    { cwd: path(), encoding: 'utf8' },
  );
  expect([status, stdout, readdirSync(path())]).toEqual([2, '', ['a.csv']]);
  expect(stderr).toMatch(/^rowdiff: .*cannot write a temporary file.*\n$/);
});

test.runIf(isLinux)('a full device is an error, not a short output', () => {
  const { status, stderr } = rowdiff('sort - --key id -o /dev/full', { input: 'id\n1\n' });
  expect([status, stderr]).toEqual([2, expect.stringContaining('the disk is full')]);
});
