import { commands } from '../harness/commands.js';
import { diffWork, ORDERS, rowdiffDiff } from '../jobs/diff.js';

const SIZES = ['64KB', '256KB', '1MB', '4MB'];

export const title = 'Sweep of --batch-size';

export const jobs = ORDERS.map((order) => ({
  name: `${order} CSV`,
  measure: commands((rows) => {
    const work = diffWork(rows, { order });
    const contenders = SIZES.map((size) => ({ ...rowdiffDiff(work, '--batch-size', size), name: size }));
    return { outputs: work.outputs, contenders };
  }),
}));
