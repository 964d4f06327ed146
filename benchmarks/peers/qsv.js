import { probe } from '../harness/process.js';
import { readRecords } from '../harness/read.js';

const program = process.env.BENCH_QSV ?? 'qsv';

export const version = probe(program, '--version')?.match(/\d[\d.]+/)[0];

export const qsvDiff = ({ dataset, inputs, output }) =>
  version && {
    name: 'qsv diff',
    command: [program, 'diff', '--key', dataset.key.join(), '--output', output, ...inputs],
    read: (path, emit) => readChanges(path, emit, dataset.key),
  };

/** qsv marks rows with `-` and `+`, and writes a changed row as both, one after the other. */
async function readChanges(path, emit, key) {
  let removed;
  await readRecords(path, ({ diffresult, ...row }) => {
    const changed = diffresult === '+' && removed && key.every((name) => row[name] === removed[name]);
    if (removed && !changed) emit(removed);
    removed = diffresult === '-' ? { _change: 'removed', ...row } : undefined;
    if (!removed) emit({ _change: changed ? 'changed' : 'added', ...row });
  });
  if (removed) emit(removed);
}
