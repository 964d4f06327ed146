import { spawnSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { describeProgress } from '../../cli/progress.ts';
import { readRows, sort } from '../../index.ts';
import { BIN } from '../support/command.js';
import { folder } from '../support/files.js';

test('an operator tells its phase and how much of it is done', async () => {
  const path = folder({ 'a.csv': `id\n${Array.from({ length: 20_000 }, (_, id) => `${id}\n`).join('')}` });
  const rows = sort({ key: 'id', input: readRows(path('a.csv')), batchSize: 1000 });
  const events = [];
  rows.on('progress', (progress) => events.push(progress));
  let count = 0;
  for await (const _ of rows) if (count++ % 10_000 === 0) await setTimeout(450);
  const merging = events.filter(({ phase }) => phase === 'merging');
  expect(merging.length).toBeGreaterThan(1);
  for (const { bytes, totalBytes, bytesPerSecond, secondsLeft } of merging) {
    expect(bytes).toBeGreaterThan(0);
    expect(secondsLeft * bytesPerSecond).toBeCloseTo(totalBytes - bytes);
  }
});

test('the line has the phase, the bytes, the rate and the time left', () => {
  const progress = { phase: 'reading', bytes: 3 * 2 ** 20, bytesPerSecond: 2 ** 20 };
  expect(describeProgress(progress)).toBe('reading: 3 MB, 1 MB/s');
  expect(describeProgress({ ...progress, totalBytes: 2 ** 31, secondsLeft: 2045 })).toBe(
    'reading: 3 MB of 2.0 GB, 1 MB/s, 34 min left',
  );
});

// More than a pipe holds comes first, so the pause begins only once the command reads, however slowly it starts.
const SLOW_SORT = `(echo id; yes 2 | head -100000; sleep 2) | "${process.execPath}" "${BIN}" sort - --key id -o out.csv`;

// util-linux's `script` gives the command a terminal.
test.runIf(process.platform === 'linux')(
  'long work shows a line on a terminal and takes it away, and none in a pipe',
  () => {
    const options = { cwd: folder()(), encoding: 'utf8', env: { ...process.env, TERM: 'xterm' } };
    const onTerminal = spawnSync('script', ['-qec', SLOW_SORT, '/dev/null'], options).stdout;
    expect(onTerminal).toContain('\r\x1b[Kreading');
    expect(onTerminal.endsWith('\r\x1b[K')).toBe(true);
    expect(spawnSync('sh', ['-c', SLOW_SORT], options)).toMatchObject({ status: 0, stdout: '', stderr: '' });
  },
);
