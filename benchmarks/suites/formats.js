import { convertedPair } from '../datasets/converted.js';
import { commands } from '../harness/commands.js';
import { nodeProgram } from '../harness/rowdiff.js';
import { faster, peakUnder, timeWithin } from '../harness/targets.js';
import { diffWork, ORDERS, rowdiffDiff } from '../jobs/diff.js';
import { DUCKDB } from '../peers/duckdb.js';
import { duckdbDiff } from '../peers/duckdb-jobs.js';

const HYPARQUET = 'hyparquet, only reading';
const READ_EXCEL_FILE = 'read-excel-file, only reading';

const onlyReading =
  (name) =>
  ({ dataset, inputs }) => {
    const { added, removed, changed, identical } = dataset.counts();
    const count = added + removed + 2 * (changed + identical);
    return { name, command: nodeProgram('read-with-library.js', String(count), ...inputs), outputs: {} };
  };

const diffOf = (extension, order, peer, scale = 1) =>
  commands(async (rows) => {
    const work = diffWork(Math.ceil(rows * scale), { order });
    work.inputs = await convertedPair(work.dataset, order, extension);
    return { outputs: work.outputs, contenders: [rowdiffDiff(work), peer(work)] };
  });

export const title = 'Diff of other formats';

export const jobs = ORDERS.flatMap((order) => [
  {
    name: `${order} gzip CSV`,
    targets: [faster(1.5, DUCKDB), peakUnder(300)],
    measure: diffOf('csv.gz', order, duckdbDiff),
  },
  {
    name: `${order} Parquet`,
    targets: [timeWithin(1.3, HYPARQUET), peakUnder(300)],
    measure: diffOf('parquet', order, onlyReading(HYPARQUET)),
  },
  {
    name: `${order} .xlsx, a twentieth of the rows`,
    targets: [timeWithin(1.3, READ_EXCEL_FILE)],
    measure: diffOf('xlsx', order, onlyReading(READ_EXCEL_FILE), 1 / 20),
  },
]);
