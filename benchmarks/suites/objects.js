import { pipeline } from 'node:stream/promises';
import SortedUnionStream from 'sorted-union-stream';
import { Dataset } from '../datasets/dataset.js';
import { ALL_TYPES, flatRecords } from '../datasets/truth.js';
import { OURS, timeWithin } from '../harness/targets.js';
import { tasks } from '../harness/tasks.js';
import { loadObjects, pipedDiff, sink, source } from '../jobs/streams.js';

const FLOOR = 'two empty pipelines';

const byId = (a, b) => (a.id < b.id ? -1 : Number(a.id > b.id));

export const title = 'Object streams, in process';

export const jobs = [
  {
    name: 'sorted objects through pipeline',
    targets: [timeWithin(2, FLOOR)],
    measure: tasks(async (rows) => {
      const dataset = new Dataset('standard', rows);
      const [before, after] = await loadObjects(dataset);
      return [
        pipedDiff(dataset, [before, after], source)(OURS),
        { name: FLOOR, run: (emit) => Promise.all([before, after].map((side) => pipeline(source(side), sink(emit)))) },
        {
          // It merges by key, keeping the row of its first input, and compares no values.
          name: 'sorted-union-stream',
          expected: flatRecords(dataset, { types: ALL_TYPES }),
          run: (emit) => pipeline(new SortedUnionStream(source(after), source(before), byId), sink(emit)),
        },
      ];
    }),
  },
];
