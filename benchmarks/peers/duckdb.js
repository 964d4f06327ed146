import { scratchFile } from '../harness/commands.js';
import { nodeProgram } from '../harness/rowdiff.js';

export const DUCKDB = 'DuckDB';

export const limitedTo = (megabytes) => `${DUCKDB} in ${megabytes} MB`;

export const literal = (text) => `'${text.replaceAll("'", "''")}'`;

/** A contender that runs SQL on all cores, free to write its rows in any order. */
export function duckdb(statements, megabytes) {
  const settings = [
    'SET preserve_insertion_order = false',
    `SET temp_directory = ${literal(scratchFile('duckdb'))}`,
    ...(megabytes ? [`SET memory_limit = '${megabytes}MiB'`] : []),
  ];
  return {
    name: megabytes ? limitedTo(megabytes) : DUCKDB,
    command: nodeProgram('duckdb.cjs', [...settings, ...statements].join(';\n')),
  };
}

/**
 * Reads a file with its layout given, which saves detecting it. CSV is read as text. JSON takes its types from
 * `sample`, a row as an object, so that numbers are written back as numbers. Under a memory limit CSV needs
 * `smallBuffers`: with the default ones, a join of large files runs out of memory.
 */
export function scan(path, sample, { smallBuffers = false } = {}) {
  const json = path.endsWith('.ndjson');
  const typeOf = (value) => (json && typeof value === 'number' ? 'DOUBLE' : 'VARCHAR');
  const columns = `{${Object.entries(sample).map(([name, value]) => `${name}: '${typeOf(value)}'`)}}`;
  const buffers = smallBuffers ? ', buffer_size = 2100000' : '';
  const dialect = `auto_detect = false, header = true, quote = '"', escape = '"'`;
  return json
    ? `read_json(${literal(path)}, format = 'newline_delimited', columns = ${columns})`
    : `read_csv(${literal(path)}, ${dialect}, columns = ${columns}${buffers})`;
}

export const copy = (query, path) =>
  `COPY (${query}) TO ${literal(path)} (FORMAT ${path.endsWith('.ndjson') ? 'json' : 'csv'})`;
