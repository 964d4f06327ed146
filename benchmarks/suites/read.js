import { Dataset } from '../datasets/dataset.js';
import { sideFile } from '../datasets/files.js';
import { sideRecords } from '../datasets/truth.js';
import { commands } from '../harness/commands.js';
import { nodeProgram } from '../harness/rowdiff.js';
import { faster, OURS, peakUnder } from '../harness/targets.js';

const READERS = { [OURS]: '../programs/read-rows.js', uDSV: '../peers/udsv.js' };

export const title = 'Reading';

export const jobs = [
  {
    name: 'readRows, one CSV to objects',
    targets: [faster(1, 'uDSV'), peakUnder(150)],
    // A digest would cost more than the parsing. So the timed process only counts, and the check reads the input again.
    measure: commands((rows) => {
      const dataset = new Dataset('standard', rows);
      const input = sideFile(dataset, 'before', 'sorted');
      const { removed, changed, identical } = dataset.counts();
      const contenders = Object.entries(READERS).map(([name, path]) => {
        const reader = new URL(path, import.meta.url).href;
        return {
          name,
          command: nodeProgram('count-rows.js', reader, input, String(removed + changed + identical)),
          ordered: true,
          read: async (file, emit) => (await import(reader)).read(file, emit),
        };
      });
      return { outputs: { [input]: sideRecords(dataset, 'before') }, contenders };
    }),
  },
];
