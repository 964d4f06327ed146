import { Dataset } from '../datasets/dataset.js';
import { sideFile } from '../datasets/files.js';
import { sideRecords } from '../datasets/truth.js';
import { commands, scratchFile } from '../harness/commands.js';
import { rowdiff } from '../harness/rowdiff.js';
import { faster, peakUnder } from '../harness/targets.js';
import { gnuSort } from '../peers/gnu-sort.js';

const MEGABYTES = 128;

export const title = 'Sort';

export const jobs = [
  {
    name: `one shuffled CSV in ${MEGABYTES} MB`,
    targets: [faster(1, 'GNU sort'), peakUnder(MEGABYTES + 100)],
    measure: commands((rows) => {
      const dataset = new Dataset('standard', rows);
      const input = sideFile(dataset, 'before', 'shuffled');
      const output = scratchFile('sorted.csv');
      return {
        outputs: { [output]: sideRecords(dataset, 'before') },
        contenders: [
          rowdiff('sort', input, '--key', 'id', '--memory', `${MEGABYTES}MB`, '-o', output),
          gnuSort(dataset, input, output, MEGABYTES),
        ],
      };
    }),
  },
];
