import { faster, peakUnder } from '../harness/targets.js';
import { diffAgainst, ORDERS } from '../jobs/diff.js';
import { DUCKDB } from '../peers/duckdb.js';
import { duckdbDiff } from '../peers/duckdb-jobs.js';
import { polarsDiff } from '../peers/polars.js';
import { qsvDiff } from '../peers/qsv.js';
import { tabularDataDiffer } from '../peers/tabular-data-differ.js';

const csvPeers = [duckdbDiff, polarsDiff, qsvDiff];

export const title = 'Diff of the standard pair';

export const jobs = [
  {
    name: 'sorted CSV',
    targets: [faster(4, DUCKDB), peakUnder(150)],
    measure: diffAgainst([...csvPeers, tabularDataDiffer], { order: 'sorted' }),
  },
  {
    name: 'shuffled CSV',
    targets: [faster(2, DUCKDB), peakUnder(300)],
    measure: diffAgainst([...csvPeers, (work) => duckdbDiff(work, 256)], { order: 'shuffled' }),
  },
  {
    name: 'shuffled CSV, --memory 64MB',
    targets: [peakUnder(200)],
    measure: diffAgainst([], { order: 'shuffled', flags: ['--memory', '64MB'] }),
  },
  ...ORDERS.map((order) => ({
    name: `${order} NDJSON`,
    targets: [faster(2, DUCKDB), peakUnder(300)],
    measure: diffAgainst([duckdbDiff], { order, format: 'ndjson' }),
  })),
];
