import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { Dataset } from '../datasets/dataset.js';
import { sideFile } from '../datasets/files.js';
import { sideRecords } from '../datasets/truth.js';
import { check } from '../harness/check.js';
import { summarize } from '../harness/commands.js';
import { timeProcess } from '../harness/process.js';
import { rowdiff } from '../harness/rowdiff.js';

/**
 * Makes a job's `measure` that brings a table to the standard pair's after side, from a CSV file in `order`. The
 * table starts with the before side, or empty. `scripts` makes each peer's script, by name.
 */
export const tableJob =
  (database, { order, startsEmpty, scripts }) =>
  async ({ rows, runs = 1 }) => {
    const dataset = new Dataset('standard', rows);
    const file = sideFile(dataset, 'after', order);
    const truth = sideRecords(dataset, 'after');
    const { url, client, save, restore, stop } = await database.open();
    try {
      const before = startsEmpty ? [] : [...database.load(sideFile(dataset, 'before', 'sorted')), ...database.settle];
      await timeProcess(client([...database.create, ...before]));
      await save();
      const peers = Object.entries(scripts).map(([name, script]) => ({ name, ...client(script(file)) }));
      const entries = [rowdiff('sync', file, url, '--table', 'sales'), ...peers].map((each) => ({
        ...each,
        samples: [],
      }));
      for (let round = 0; round < runs; round++) {
        for (const entry of entries.filter(({ error }) => !error)) {
          try {
            await restore();
            const measured = await timeProcess(entry);
            console.error(`  ${entry.name}: ${measured.seconds.toFixed(3)} s`);
            if (round === 0) await check((emit) => readTable(client(database.select), emit), truth);
            // A client's memory says nothing of the work that its server does.
            entry.samples.push(entry === entries[0] ? measured : { seconds: measured.seconds });
          } catch (error) {
            entry.error = error;
          }
        }
      }
      return entries.map(summarize);
    } finally {
      await stop();
    }
  };

async function readTable({ command: [program, ...args], env }, emit) {
  const { stdout } = spawn(program, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'inherit'] });
  for await (const line of createInterface(stdout)) emit(JSON.parse(line));
}
