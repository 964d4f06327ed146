import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, readSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const DATA = fileURLToPath(new URL('../data', import.meta.url));

const CHUNK = 1 << 16;
const NEEDS_QUOTES = /[",\n]/;

const quote = (cell) => `"${String(cell).replaceAll('"', '""')}"`;
const quoteIfNeeded = (cell) => (typeof cell === 'string' && NEEDS_QUOTES.test(cell) ? quote(cell) : cell);

/** `join` writes null as an empty cell. That stays unquoted: tools disagree on whether `""` is null. */
export function* csvLines(columns, rows, { reverse = false, quoteAll = false } = {}) {
  const encode = quoteAll ? (cell) => (cell === null ? null : quote(cell)) : quoteIfNeeded;
  const line = (row) => (reverse ? row.toReversed() : row).map(encode).join(',');
  yield line(columns);
  for (const row of rows) yield line(row);
}

const formats = {
  csv({ columns, shape }, rows, side) {
    return csvLines(columns, rows, side === 'after' ? { reverse: shape.reverseAfter, quoteAll: shape.quoteAfter } : {});
  },
  *ndjson(dataset, rows) {
    for (const row of rows) yield JSON.stringify(dataset.toObject(row));
  },
};

/** The paths `[before, after]`, generated on first use. */
export const pairFiles = (dataset, order, format) =>
  ['before', 'after'].map((side) => sideFile(dataset, side, order, format));

export const sideFile = (dataset, side, order, format = 'csv') =>
  cachedFile(dataset, `${order}-${side}.${format}`, formats[format](dataset, dataset.rows(side, order), side));

/** The path of a file of these lines. One that begins otherwise is from an older generator, and is made again. */
export function cachedFile(dataset, name, lines) {
  const folder = `${dataset.name}-${dataset.size}`;
  const path = join(DATA, folder, name);
  const chunks = toChunks(lines);
  const head = chunks.next().value;
  if (beginsWith(path, head)) return path;

  console.error(`  generating ${folder}/${name}`);
  mkdirSync(dirname(path), { recursive: true });
  const partial = `${path}.${process.pid}.partial`;
  const file = openSync(partial, 'w');
  writeFileSync(file, head);
  for (const chunk of chunks) writeFileSync(file, chunk);
  // Otherwise the system writes it out in the background, during the first timings.
  fsyncSync(file);
  closeSync(file);
  renameSync(partial, path);
  return path;
}

function* toChunks(lines) {
  let text = '';
  for (const line of lines) {
    text += `${line}\n`;
    if (text.length >= CHUNK) {
      yield Buffer.from(text);
      text = '';
    }
  }
  yield Buffer.from(text);
}

function beginsWith(path, head) {
  if (!existsSync(path)) return false;
  const file = openSync(path, 'r');
  const found = Buffer.alloc(head.length);
  readSync(file, found);
  closeSync(file);
  return found.equals(head);
}
