import { availableParallelism } from 'node:os';
import { findGnu, probe } from '../harness/process.js';
import { read } from './udsv.js';

const program = findGnu('sort');

export const version = program && probe(program, '--version').match(/\d[\d.]+/)[0];

/** Sorts a CSV file by its first column. It knows neither quotes nor headers, so the header is dropped on reading. */
export const gnuSort = ({ columns }, input, output, megabytes) =>
  program && {
    name: 'GNU sort',
    command: [program, '-t,', '-k1,1', `-S${megabytes}M`, `--parallel=${availableParallelism()}`, '-o', output, input],
    env: { LC_ALL: 'C' },
    ordered: true,
    read: (path, emit) => read(path, (row) => row[columns[0]] !== columns[0] && emit(row), columns),
  };
