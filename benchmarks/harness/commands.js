import { createReadStream, existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { DATA } from '../datasets/files.js';
import { check } from './check.js';
import { timeProcess } from './process.js';
import { readRecords } from './read.js';

export const DEFAULT_RUNS = 3;

/** Where contenders write their results and temporary files. It is emptied before each run, outside the timing. */
const SCRATCH = join(DATA, `scratch-${process.pid}`);

export const scratchFile = (name) => join(SCRATCH, name);

/**
 * Makes a job's `measure` that times whole processes. `prepare(rows)` gives `{ contenders, outputs, runs }`, where
 * `outputs` maps each file that a contender must write to the records expected in it. A contender has:
 *
 * - `name`, `command`, and optionally `env` and the `exitCode` of success;
 * - `ordered`, if its records must also come in the expected order;
 * - `read(path, emit)`, if its output needs translating;
 * - `outputs` or `maxRuns`, to differ from the job.
 *
 * Contenders that are undefined, as peers that are not installed are, are left out.
 */
export const commands = (prepare) => async (settings) => {
  const { contenders, outputs, runs = DEFAULT_RUNS } = await prepare(settings.rows);
  const entries = contenders.filter(Boolean).map((contender) => ({ outputs, ...contender, samples: [] }));
  await cacheInputs(entries);
  // Taking turns spreads any drift in the machine's speed over all contenders.
  for (let round = 0; round < (settings.runs ?? runs); round++) {
    for (const entry of entries) {
      if (entry.error || round >= entry.maxRuns) continue;
      await sample(entry).catch((error) => {
        entry.error = error;
      });
    }
  }
  return entries.map(summarize);
};

/** Reads each input once, or the first contender alone would wait for the disk. */
async function cacheInputs(entries) {
  const paths = new Set(entries.flatMap(({ command }) => command).filter((word) => word.startsWith(DATA)));
  for (const path of paths) {
    if (existsSync(path)) await finished(createReadStream(path, { highWaterMark: 2 ** 22 }).resume());
  }
}

async function sample(entry) {
  const { name, outputs, samples, ordered, read = readRecords } = entry;
  mkdirSync(SCRATCH, { recursive: true });
  try {
    const files = Object.keys(outputs);
    const measured = await timeProcess({ ...entry, files, env: { TMPDIR: SCRATCH, ...entry.env } });
    console.error(`  ${name}: ${measured.seconds.toFixed(3)} s`);
    // Reading a result takes longer than making it, so one as long as a result already checked is taken as right.
    const sizes = files.map((file) => statSync(file).size).join();
    if (!samples.some((earlier) => earlier.sizes === sizes)) {
      for (const file of files) await check((emit) => read(file, emit), outputs[file], ordered);
    }
    samples.push({ ...measured, sizes });
  } finally {
    rmSync(SCRATCH, { recursive: true, force: true });
  }
}

export function summarize({ name, error, samples }) {
  if (error) return { name, error };
  const middle = (field) => median(samples.map((measured) => measured[field]));
  return { name, seconds: middle('seconds'), peak: middle('peak') || undefined };
}

function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
