import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { duckdb, literal, scan } from '../peers/duckdb.js';
import { sideFile } from './files.js';

/** Each writes one side to `path`. None uses rowdiff. */
const writers = {
  'csv.gz': ({ csv }, path) => writeFileSync(path, gzipSync(readFileSync(csv))),
  parquet({ dataset, side, order, csv }, path) {
    const [row] = dataset.rows(side, order);
    const rows = `FROM ${scan(csv, dataset.toObject(row))}`;
    const typed = `SELECT * REPLACE (quantity::BIGINT AS quantity) ${rows}`;
    const { command } = duckdb([
      'SET preserve_insertion_order = true',
      `COPY (${typed}) TO ${literal(path)} (FORMAT parquet)`,
    ]);
    execFileSync(command[0], command.slice(1));
  },
  async xlsx({ dataset, side, order }, path) {
    const { default: write } = await import('write-excel-file/node');
    const cells = (row) =>
      row.map((cell, at) => (dataset.columns[at] === 'quantity' || cell === null ? cell : String(cell)));
    await write([dataset.columns, ...Array.from(dataset.rows(side, order), cells)]).toFile(path);
  },
};

/** The paths `[before, after]` of the standard pair with this extension, made from its CSV files on first use. */
export async function convertedPair(dataset, order, extension) {
  const paths = [];
  for (const side of ['before', 'after']) {
    const csv = sideFile(dataset, side, order);
    const path = csv.replace(/csv$/, extension);
    if (!existsSync(path) || statSync(path).mtimeMs < statSync(csv).mtimeMs) {
      console.error(`  generating ${order}-${side}.${extension}`);
      const partial = `${path}.${process.pid}.partial`;
      await writers[extension]({ dataset, side, order, csv }, partial);
      renameSync(partial, path);
    }
    paths.push(path);
  }
  return paths;
}
