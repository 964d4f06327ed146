import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';

// Extra certificates add tens of milliseconds to every start of Node, and no job uses the network.
const { NODE_EXTRA_CA_CERTS: _, ...ENVIRONMENT } = process.env;

/** What a command prints, or undefined if it is not installed or fails. */
export function probe(program, ...args) {
  const { status, stdout } = spawnSync(program, args, { encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

/** The first of these programs that is GNU's. Other systems install GNU tools with a `g` before the name. */
export const findGnu = (name) => [name, `g${name}`].find((program) => probe(program, '--version')?.includes('GNU'));

/** Node cannot ask for a child's peak memory, so GNU time does. Without it, peaks are not measured. */
export const gnuTime = findGnu('time');

/**
 * Runs a command to its end. Gives its wall time in `seconds` and its `peak` resident memory in MB.
 * It must leave all its `files`: the exit code is not enough, as Node's 1 for a crash is also diff's for a difference.
 */
export async function timeProcess({ command, env, exitCode = 0, files = [] }) {
  const [program, ...args] = gnuTime ? [gnuTime, '--quiet', '--format', '\n%M', ...command] : command;
  const child = spawn(program, args, { env: { ...ENVIRONMENT, ...env }, stdio: ['ignore', 'ignore', 'pipe'] });
  // The clock starts after the fork, whose cost grows with this process's memory and is no part of the child's work.
  const start = performance.now();
  const [stderr, [status, signal]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  const seconds = (performance.now() - start) / 1000;

  const lines = stderr.trim().split('\n');
  const peak = gnuTime && Number(lines.pop()) / 1024;
  const failure = (problem) => new Error([problem, ...lines].join('\n').trim());
  if (status !== exitCode) throw failure(`exit ${status ?? signal}, expected ${exitCode}`);
  const missing = files.find((file) => !existsSync(file));
  if (missing) throw failure(`did not write ${missing}`);
  return { seconds, peak };
}
