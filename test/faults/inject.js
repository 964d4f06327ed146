// Fails one call to the system at a time, and judges what comes of it.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { fileURLToPath } from 'node:url';
import { setEnvironmentData } from 'node:worker_threads';
import { expect, vi } from 'vitest';
import { spillIo } from '../../lib/spill/file.ts';
import { openFiles } from '../support/leaks.js';
import { fails, failsToClose, SPILL_FAULTS, short, systemError } from './strikes.js';

/** ROWDIFF_EFFORT multiplies how many of a job's calls of one kind are failed. They are spread from first to last. */
const MOST_TURNS = 2 * Number(process.env.ROWDIFF_EFFORT ?? 1);

export const SPILL = { arm: inThisThread(spillIo), faults: SPILL_FAULTS };

/** Only the caller's thread opens and closes a temporary file. */
export const SPILL_IN_THREADS = {
  arm: inWorkers,
  faults: SPILL_FAULTS.filter(([, call]) => call === 'read' || call === 'write'),
};

const isDraft = (path) => String(path).includes('.rowdiff-');
const opened = new Map();
const pathOf = (file) => (typeof file === 'number' ? opened.get(file) : file);

export const OUTPUT = {
  arm: inThisThread(fs, (file) => isDraft(pathOf(file))),
  faults: [
    ['a failed open', 'openSync', fails('EMFILE'), 'WRITE_FAILED'],
    ['a full disk', 'write', (_real, args) => process.nextTick(args.at(-1), systemError('ENOSPC')), 'WRITE_FAILED'],
    ['a short write', 'write', short],
    ['a failed close', 'closeSync', failsToClose, 'WRITE_FAILED'],
    ['a failed chmod', 'chmodSync', fails('EPERM'), 'WRITE_FAILED'],
    ['a failed rename', 'renameSync', fails('EIO'), 'WRITE_FAILED'],
  ],
};

/** Cuts the file in earnest. The job may have all of it already, so it may also succeed. */
function truncate(real, args) {
  const path = pathOf(args[0]);
  fs.truncateSync(path, fs.statSync(path).size >> 1);
  return real(...args);
}

export const INPUT = {
  arm: inThisThread(fs, (file) => /[\\/]in-[^\\/]*$/.test(pathOf(file))),
  faults: [
    ['a failed stat', 'statSync', fails('EIO'), 'READ_FAILED'],
    ['a failed open', 'openSync', fails('EMFILE'), 'READ_FAILED'],
    ['a failed read', 'readSync', fails('EIO'), 'READ_FAILED'],
    ['a short read', 'readSync', short],
    ['a cut file', 'readSync', truncate, /^(READ_FAILED|BAD_FILE|none)$/],
    ['a failed second stat', 'fstatSync', fails('EIO'), 'READ_FAILED'],
    ['a failed close', 'closeSync', failsToClose],
  ],
};

function replace(target, call, make) {
  const real = target[call];
  // `promisify` finds the names of a callback's arguments on the function.
  target[call] = Object.defineProperties(make(real), Object.getOwnPropertyDescriptors(real));
  syncBuiltinESMExports();
  return () => {
    target[call] = real;
    syncBuiltinESMExports();
  };
}

/** A seam's `arm` puts a fault in place of the call of one number. It returns what undoes that, and counts the calls. */
function inThisThread(target, concerns = () => true) {
  return ([, call, strike], turn) => {
    let calls = 0;
    const noteOpens = replace(fs, 'openSync', (real) => (path, ...rest) => {
      const fd = real(path, ...rest);
      opened.set(fd, String(path));
      return fd;
    });
    const restore = replace(target, call, (real) => (...args) => {
      return concerns(args[0]) && calls++ === turn ? strike(real, args) : real(...args);
    });
    return () => {
      restore();
      noteOpens();
      opened.clear();
      return calls;
    };
  };
}

function inWorkers([name], turn) {
  const calls = new Int32Array(new SharedArrayBuffer(4));
  setEnvironmentData('fault', { name, turn, calls });
  vi.stubEnv('NODE_OPTIONS', `--require ${JSON.stringify(fileURLToPath(new URL('preload.cjs', import.meta.url)))}`);
  return () => {
    vi.unstubAllEnvs();
    return calls[0];
  };
}

async function runStruck({ arm }, fault, turn, work) {
  const disarm = arm(fault, turn);
  const [{ value, reason }] = await Promise.allSettled([work()]);
  const calls = disarm();
  if (reason) throw reason;
  return { ...value, calls };
}

function turnsOf(calls) {
  const count = Math.min(calls, MOST_TURNS);
  return Array.from({ length: count }, (_, index) => Math.round((index * (calls - 1)) / Math.max(count - 1, 1)));
}

/**
 * Injects each fault of a `seam` into `job`, at each call in turn. `reset` puts the folder of `path` as it was.
 * Every output must then be whole or untouched, and nothing else be left. Returns how many faults struck.
 */
export async function injectEach(seam, { job, path, reset, outputs }) {
  const readOutputs = () => outputs.map((name) => fs.readFileSync(path(name), 'latin1'));
  const settled = async () => {
    const error = await job().then(
      () => undefined,
      (error) => error,
    );
    await vi.waitUntil(() => openFiles(path()).length === 0, { interval: 1, timeout: 10_000 });
    return { error };
  };
  reset();
  const [names, untouched] = [fs.readdirSync(path()), readOutputs()];
  expect(await settled()).toEqual({});
  const whole = readOutputs();
  const callCounts = new Map();
  let struck = 0;
  for (const fault of seam.faults) {
    const [name, call, , code = 'none'] = fault;
    reset();
    if (!callCounts.has(call)) callCounts.set(call, (await runStruck(seam, fault, -1, settled)).calls);
    for (const turn of turnsOf(callCounts.get(call))) {
      reset();
      const { error, calls } = await runStruck(seam, fault, turn, settled);
      if (calls <= turn) continue;
      struck++;
      const where = `${name} at call ${turn}: ${error?.stack}`;
      expect(error ? (error.name === 'RowdiffError' ? error.code : 'foreign') : 'none', where).toMatch(code);
      for (const [index, text] of readOutputs().entries()) {
        expect(text === whole[index] || (error !== undefined && text === untouched[index]), where).toBe(true);
      }
      const left = fs.readdirSync(path()).filter((each) => !names.includes(each));
      // What could not be unlinked is still empty.
      expect(
        left.map((each) => fs.statSync(path(each)).size),
        where,
      ).toEqual(call === 'unlink' ? [0] : []);
      for (const each of left) fs.rmSync(path(each));
    }
  }
  return struck;
}
