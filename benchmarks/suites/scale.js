import { commands } from '../harness/commands.js';
import { faster, OURS, peakUnder, peakWithin, timeWithin } from '../harness/targets.js';
import { diffWork, rowdiffDiff } from '../jobs/diff.js';
import { limitedTo } from '../peers/duckdb.js';
import { duckdbDiff } from '../peers/duckdb-jobs.js';

/** rowdiff's default budget. */
const MEGABYTES = 256;
const TENTH = `${OURS} on a tenth`;
const EMPTY_NODE = 'node -e 0';

// "The same peak" allows a fifth more, since the garbage collector alone moves a peak by tens of megabytes.
const linear = [timeWithin(12, TENTH), peakWithin(1.2, TENTH)];

const tenTimes = (order, peer) =>
  commands((rows) => {
    const [large, small] = [rows * 10, rows].map((size) => diffWork(size, { order }));
    const tenth = { ...rowdiffDiff(small), name: TENTH, outputs: small.outputs };
    return { outputs: large.outputs, contenders: [rowdiffDiff(large), tenth, peer?.(large)] };
  });

export const title = 'Diff of much larger and much smaller CSV files';

export const jobs = [
  { name: 'ten times the rows, sorted', targets: linear, measure: tenTimes('sorted') },
  {
    name: 'ten times the rows, shuffled',
    targets: [faster(3, limitedTo(MEGABYTES)), peakUnder(300), ...linear],
    measure: tenTimes('shuffled', (work) => ({ ...duckdbDiff(work, MEGABYTES), maxRuns: 1 })),
  },
  {
    name: '1,000 rows, shuffled',
    targets: [timeWithin(2.5, EMPTY_NODE)],
    measure: commands(() => {
      const work = diffWork(1000, { order: 'shuffled' });
      const empty = { name: EMPTY_NODE, command: [process.execPath, '-e', '0'], outputs: {} };
      return { outputs: work.outputs, runs: 15, contenders: [rowdiffDiff(work), empty] };
    }),
  },
];
