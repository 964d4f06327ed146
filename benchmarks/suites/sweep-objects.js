import { Dataset } from '../datasets/dataset.js';
import { tasks } from '../harness/tasks.js';
import { loadObjects, pipedDiff, source } from '../jobs/streams.js';

export const title = 'Sweep of highWaterMark in objects, in process';

export const jobs = [
  {
    name: 'sorted objects',
    measure: tasks(async (rows) => {
      const dataset = new Dataset('standard', rows);
      const contender = pipedDiff(dataset, await loadObjects(dataset), source);
      return [16, 64, 256, 1024, 4096].map((highWaterMark) => contender(String(highWaterMark), { highWaterMark }));
    }),
  },
];
