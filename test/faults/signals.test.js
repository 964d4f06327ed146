import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { BIN, rowdiff } from '../support/command.js';
import { folder } from '../support/files.js';
import { openFiles, seesOpenFiles } from '../support/leaks.js';
import { range } from '../support/rows.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'];
const lines = (count) => range(count, (id) => `${100_000 + id},${'x'.repeat(200)}\n`).join('');
const TABLE = `id,note\n${lines(10_000)}`;
const FILES = { 'other.csv': 'id,note\n1,a\n', 'changes.csv': '_change,id,note\nadded,1,a\n' };

/** Each reads standard input, and ends with the flag of its output. */
const COMMANDS = {
  diff: 'diff - other.csv -o',
  intersect: 'intersect - other.csv --only-a',
  apply: 'apply - changes.csv -o',
  sort: 'sort - -o',
  partition: 'partition - --parts 1 -o',
};

const drafts = (out) => readdirSync(out()).filter((name) => name.startsWith('.'));

/** Standard input stays open, or nobody reads standard output, so each phase lasts until the signal. */
const PHASES = {
  waiting: { input: '', reached: ({ out }) => drafts(out).length > 0 },
  spilling: { input: TABLE, reached: ({ temp, child }) => openFiles(temp(), child.pid).length > 0 },
  merging: { input: TABLE, toStdout: true, reached: ({ child }) => child.stdout.readableLength > 0 },
  writing: {
    input: TABLE,
    sorted: true,
    reached: ({ out }) => drafts(out).some((name) => statSync(out(name)).size > 0),
  },
};

async function start(command, phase) {
  const { input, toStdout, sorted, reached } = PHASES[phase];
  const [cwd, out, temp] = [folder(FILES), folder({ 'part-0.csv': 'as it was' }), folder()];
  const isPartition = command === 'partition';
  const args = [
    ...COMMANDS[command].split(' '),
    toStdout ? '-' : out(isPartition ? '' : 'part-0.csv'),
    ...['--key', 'id:number', '--format', 'csv', '--memory', '1MB', '--temp-dir', temp()],
    ...(sorted && !isPartition ? ['--sorted'] : []),
  ];
  const child = spawn(process.execPath, [BIN, ...args], { cwd: cwd(), stdio: ['pipe', 'pipe', 'ignore'] });
  onTestFinished(() => child.kill('SIGKILL'));
  child.stdout.on('readable', () => {});
  child.stdin.on('error', () => {})[toStdout ? 'end' : 'write'](input);
  const run = {
    child,
    out,
    temp,
    again: () => rowdiff(args, { cwd: cwd(), input: FILES['other.csv'].replace('1', '2') }),
  };
  await vi.waitUntil(() => reached(run), { interval: 5, timeout: 20_000 });
  return run;
}

const LACKS = { sort: ['writing'], partition: ['spilling', 'merging'] };
const all = Object.keys(COMMANDS).flatMap((command) =>
  Object.keys(PHASES)
    .filter((phase) => !LACKS[command]?.includes(phase))
    .flatMap((phase) => SIGNALS.map((signal) => [command, phase, signal])),
);
/** Without ROWDIFF_EFFORT, a few that take in every command, phase and signal. */
const cases = all.filter((_, index) => process.env.ROWDIFF_EFFORT || index % 11 === 0);

describe.runIf(seesOpenFiles)('a signal', () => {
  test.each(cases)(
    'ends %s while %s by %s, with its output as it was and nothing left',
    async (command, phase, signal) => {
      const { child, out, temp, again } = await start(command, phase);
      child.kill(signal);
      expect(await once(child, 'exit')).toEqual([null, signal]);
      expect([readdirSync(temp()), readFileSync(out('part-0.csv'), 'utf8')]).toEqual([[], 'as it was']);
      // No process can tidy up after SIGKILL, so the next that writes the same file does.
      if (signal === 'SIGKILL') expect(again().status).toBeLessThan(2);
      expect(readdirSync(out())).toEqual(['part-0.csv']);
    },
  );
});

test.runIf(seesOpenFiles)('a temporary file has no name, and is private to the user', async () => {
  const { child, temp } = await start('sort', 'spilling');
  await vi.waitUntil(() => readdirSync(temp()).length === 0);
  const descriptors = readdirSync(`/proc/${child.pid}/fd`).map((fd) => `/proc/${child.pid}/fd/${fd}`);
  const { mode, nlink } = statSync(descriptors.find((link) => readlinkSync(link).startsWith(temp())));
  expect([mode & 0o777, nlink]).toEqual([0o600, 0]);
});
