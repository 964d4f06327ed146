import { parseArgs } from 'node:util';
import { describeRun, renderSuite } from './harness/report.js';
import { selectSuites } from './harness/select.js';

const USAGE = 'Usage: node benchmarks/run.js [suite, or part of "suite/job"]... [--rows N] [--runs N]';

function readCommandLine() {
  const { values, positionals } = parseArgs({
    options: { rows: { type: 'string', default: '2000000' }, runs: { type: 'string' } },
    allowPositionals: true,
  });
  const settings = {};
  for (const [name, text] of Object.entries(values)) {
    if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${name} takes a positive whole number, not "${text}"`);
    settings[name] = Number(text);
  }
  return { filters: positionals, settings };
}

/** A contender that fails spoils the run but does not stop it: the other figures are still worth having. */
async function runSuite(suite, settings) {
  const finished = [];
  for (const job of suite.jobs) {
    console.error(`${suite.name}/${job.name}`);
    const results = await job.measure(settings);
    for (const { name, error } of results.filter((result) => result.error)) {
      console.error(`  ${name} FAILED: ${error.message}`);
      process.exitCode = 1;
    }
    finished.push({ ...job, results });
  }
  return finished;
}

async function plan() {
  try {
    const { filters, settings } = readCommandLine();
    return { suites: await selectSuites(filters), settings };
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exit(2);
  }
}

const { suites, settings } = await plan();
console.log(describeRun(settings));
for (const suite of suites) console.log(`\n${renderSuite(suite.title, await runSuite(suite, settings))}`);
