import { readFileSync } from 'node:fs';
import { version as gnuSort } from '../peers/gnu-sort.js';
import { version as polars } from '../peers/polars.js';
import { version as qsv } from '../peers/qsv.js';

const manifest = (folder) => JSON.parse(readFileSync(new URL(`../${folder}/package.json`, import.meta.url), 'utf8'));

export function versions() {
  const packages = Object.keys(manifest('.').dependencies).map((name) => [
    name,
    manifest(`node_modules/${name}`).version,
  ]);
  const programs = {
    rowdiff: manifest('..').version,
    Node: process.versions.node,
    'GNU sort': gnuSort,
    qsv,
    Polars: polars,
  };
  return [...Object.entries(programs), ...packages].map(([name, version]) => `${name} ${version ?? 'not installed'}`);
}
