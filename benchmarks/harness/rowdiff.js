import { fileURLToPath } from 'node:url';
import { OURS } from './targets.js';

const inBenchmarks = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** The built library. It is loaded on demand, so that jobs which only run commands keep it out of this process. */
export const library = () => import('../../dist/index.js');

export const programPath = (name) => inBenchmarks(`programs/${name}`);

/** The command that runs a file of programs/ in Node. */
export const nodeProgram = (name, ...args) => [process.execPath, programPath(name), ...args];

/** The built command as a contender. It promises key order, so it is held to that; peers are not. */
export const rowdiff = (subcommand, ...args) => ({
  name: OURS,
  command: [process.execPath, inBenchmarks('../dist/cli.cjs'), subcommand, ...args],
  // Every generated pair differs, and diff says so by its exit code.
  exitCode: subcommand === 'diff' ? 1 : 0,
  ordered: true,
});
