import { readRecords } from '../harness/read.js';
import { nodeProgram } from '../harness/rowdiff.js';

const TYPES = { added: 'added', deleted: 'removed', modified: 'changed' };

/** It needs sorted input, and is slow enough that one run tells. */
export const tabularDataDiffer = ({ dataset, inputs, output }) => ({
  name: 'tabular-data-differ',
  command: nodeProgram('tabular-data-differ.js', ...inputs, output, ...dataset.key),
  maxRuns: 1,
  read: (path, emit) => readRecords(path, ({ DIFF_STATUS, ...row }) => emit({ _change: TYPES[DIFF_STATUS], ...row })),
});
