import { Dataset } from '../datasets/dataset.js';
import { pairFiles } from '../datasets/files.js';
import { changeEvents, flatChanges } from '../datasets/truth.js';
import { commands, scratchFile } from '../harness/commands.js';
import { rowdiff } from '../harness/rowdiff.js';
import { faster, peakUnder } from '../harness/targets.js';
import { DUCKDB } from '../peers/duckdb.js';
import { duckdbDiff } from '../peers/duckdb-jobs.js';

export const ORDERS = ['sorted', 'shuffled'];

/** All that a contender needs to diff one generated pair into a file, and the `outputs` expected of it. */
export function diffWork(rows, { shape = 'standard', order = 'sorted', format = 'csv' } = {}) {
  const dataset = new Dataset(shape, rows);
  const output = scratchFile(`result.${format}`);
  const outputs = { [output]: format === 'csv' ? flatChanges(dataset) : changeEvents(dataset) };
  return { dataset, order, inputs: pairFiles(dataset, order, format), output, outputs };
}

export function rowdiffDiff({ dataset, order, inputs, output }, ...flags) {
  if (order === 'sorted') flags.push('--sorted');
  if (dataset.ignore.length > 0) flags.push('--ignore', dataset.ignore.join());
  return rowdiff('diff', ...inputs, '--key', dataset.key.join(), '-o', output, ...flags);
}

/** A job's `measure`: rowdiff, with `flags`, beside `peers` on the pair that the other options of diffWork choose. */
export const diffAgainst = (peers, { flags = [], runs, ...choice }) =>
  commands((rows) => {
    const work = diffWork(rows, choice);
    return {
      outputs: work.outputs,
      runs,
      contenders: [rowdiffDiff(work, ...flags), ...peers.map((peer) => peer(work))],
    };
  });

/** Two jobs against DuckDB for each entry of `labels`, which maps the name of a shape to its words in the table. */
export const shapeJobs = (labels, { runs } = {}) =>
  Object.entries(labels).flatMap(([shape, label]) =>
    ORDERS.map((order) => ({
      name: `${label}, ${order}`,
      targets: [faster(1, DUCKDB), peakUnder(300)],
      measure: diffAgainst([duckdbDiff], { shape, order, runs }),
    })),
  );
