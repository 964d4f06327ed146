import { createReadStream } from 'node:fs';
import { Dataset } from '../datasets/dataset.js';
import { pairFiles } from '../datasets/files.js';
import { tasks } from '../harness/tasks.js';
import { pipedDiff } from '../jobs/streams.js';

const KB = 1024;

export const title = 'Sweep of highWaterMark in bytes, in process';

export const jobs = [
  {
    name: 'sorted CSV from two plain file streams',
    measure: tasks((rows) => {
      const dataset = new Dataset('standard', rows);
      const contender = pipedDiff(dataset, pairFiles(dataset, 'sorted', 'csv'), createReadStream);
      return [64, 256, 1024, 4096].map((size) => contender(`${size}KB`, { format: 'csv', highWaterMark: size * KB }));
    }),
  },
];
