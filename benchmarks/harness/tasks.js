import { Bench } from 'tinybench';
import { check } from './check.js';
import { DEFAULT_RUNS } from './commands.js';

const discard = () => {};

/**
 * Makes a job's `measure` that times functions in this process. `prepare(rows)` gives the contenders, each with a
 * `name` and `run(emit)`, and optionally the `expected` records and `ordered`. A first run, untimed, is checked and
 * warms the code up. There is no peak: the inputs and all contenders share one heap.
 */
export const tasks = (prepare) => async (settings) => {
  const results = [];
  for (const contender of await prepare(settings.rows)) {
    const result = await timeTask(contender, settings.runs ?? DEFAULT_RUNS).catch((error) => ({ error }));
    results.push({ name: contender.name, ...result });
  }
  return results;
};

async function timeTask({ name, run, expected, ordered }, iterations) {
  await (expected ? check(run, expected, ordered) : run(discard));
  const bench = new Bench({ iterations, time: 0, warmup: false, throws: true });
  const [task] = await bench.add(name, () => run(discard), { async: true }).run();
  const seconds = task.result.latency.p50 / 1000;
  console.error(`  ${name}: ${seconds.toFixed(3)} s`);
  return { seconds };
}
