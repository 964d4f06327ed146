import { probe } from '../harness/process.js';
import { programPath } from '../harness/rowdiff.js';

const python = process.env.BENCH_PYTHON ?? 'python3';

export const version = probe(python, '-c', 'import polars; print(polars.__version__)');

export const polarsDiff = ({ dataset, inputs, output }) =>
  version && { name: 'Polars', command: [python, programPath('polars_diff.py'), ...inputs, output, ...dataset.key] };
