import { writeFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { afterAll, describe, expect, test } from 'vitest';
import * as rowdiff from '../../index.ts';
import { workbook } from '../formats/support.js';
import { folder } from '../support/files.js';
import { range } from '../support/rows.js';
import { INPUT, injectEach, OUTPUT, SPILL } from './inject.js';

const { apply, checkSorted, diff, flag, intersect, mergeRows, mergeSorted, partition, readRows, sort, writeRows } =
  rowdiff;

const COUNT = 200;
const table = (version) =>
  range(COUNT, (at) => ({ id: ((at * 77) % COUNT) + 1000 + version, note: `${at % 3 ? 0 : version}`.padEnd(30, '.') }));
const [OLD, NEW] = [table(0), table(1)];
const SORTED = OLD.toSorted((a, b) => a.id - b.id);
const csv = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].join('\n');
const columnData = ['id', 'note'].map((name) => ({ name, data: OLD.map((row) => row[name]) }));
/** More than an encoder holds in memory. */
const LONG = range(170, (id) => ({ id, note: 'x'.repeat(30_000) }));

const FILES = {
  'in-old.csv': csv(OLD),
  'in-new.csv': csv(NEW),
  'in-sorted.csv': csv(SORTED),
  'in-changes.csv': csv(OLD.map(({ id }) => ({ _change: 'changed', id, note: 'new' }))),
  'in-new.ndjson': NEW.map((row) => JSON.stringify(row)).join('\n'),
  'in-old.json': JSON.stringify(OLD),
  'in-old.csv.gz': gzipSync(csv(OLD)),
  'in-old.xlsx': workbook({ S: [['id', 'note'], ...OLD.map(Object.values)] }),
  'in-old.parquet': Buffer.from(parquetWriteBuffer({ columnData })),
};

const ALL = { SPILL, OUTPUT, INPUT };
const piped = (name, format) => readRows(Readable.from([FILES[name]]), format);

/** By name: the seams that a job has, the names of its outputs, and what makes the streams that fill them. */
const JOBS = {
  'diff of files': [ALL, ['a.csv'], (o, read) => diff({ ...o, before: read('old.csv'), after: read('new.csv') })],
  'diff of indexed files': [
    { INPUT },
    ['a.ndjson'],
    (o, read) => diff({ ...o, memory: '1MB', batchSize: 2000, before: read('old.csv'), after: read('new.csv') }),
  ],
  'diff of objects': [{ SPILL, OUTPUT }, ['a.json'], (o) => diff({ ...o, before: OLD, after: NEW })],
  'diff without a key': [
    { SPILL, INPUT },
    ['a.csv'],
    (o, read) => diff({ ...o, key: undefined, before: read('old.csv'), after: read('new.ndjson') }),
  ],
  'sorted diff of shared columns': [
    { SPILL },
    ['a.ndjson'],
    (o) => diff({ ...o, sorted: true, sharedColumns: true, before: SORTED, after: SORTED.slice(50) }),
  ],
  flag: [ALL, ['a.csv.gz'], (o, read) => flag({ ...o, before: read('old.csv.gz'), after: read('new.csv') })],
  sort: [ALL, ['a.ndjson'], (o, read) => sort({ ...o, input: read('old.json') })],
  apply: [ALL, ['a.csv'], (o, read) => apply({ ...o, before: read('old.csv'), changes: read('changes.csv') })],
  intersect: [
    ALL,
    ['a.csv', 'b.csv'],
    (o, read) => {
      const op = intersect({
        ...o,
        a: read('old.csv'),
        b: read('new.csv'),
        outputs: ['both', 'onlyA'],
        transform: mergeRows,
      });
      return [op, op.onlyA];
    },
  ],
  'intersect of one large group': [
    { SPILL },
    ['a.ndjson'],
    (o) => {
      const group = OLD.map((row) => ({ ...row, id: 1 }));
      return intersect({ ...o, sorted: true, a: group.slice(0, 2), b: group, transform: mergeRows });
    },
  ],
  checkSorted: [{ OUTPUT, INPUT }, ['a.csv'], (o, read) => checkSorted({ ...o, input: read('sorted.csv') })],
  mergeSorted: [{ OUTPUT, INPUT }, ['a.csv'], (o, read) => mergeSorted({ ...o, inputs: [read('sorted.csv'), SORTED] })],
  partition: [
    { OUTPUT, INPUT },
    ['a.csv', 'b.csv'],
    (o, read) => {
      const op = partition({ ...o, parts: 2 });
      pipeline(read('old.csv'), op).catch(() => {});
      return op.parts;
    },
  ],
  'an output that overflows': [
    { SPILL },
    ['a.ndjson'],
    (o) => {
      const op = checkSorted({ ...o, input: LONG.slice(0, 40), overflow: true, highWaterMark: 1 });
      return Readable.from(op);
    },
  ],
  'a workbook': [{ INPUT }, ['a.csv'], (_, read) => read('old.xlsx')],
  Parquet: [{ INPUT }, ['a.csv'], (_, read) => read('old.parquet')],
  'a workbook from a stream': [
    { SPILL },
    ['a.csv'],
    ({ tempDir }) => piped('in-old.xlsx', { format: 'xlsx', tempDir }),
  ],
  'Parquet from a stream': [
    { SPILL },
    ['a.csv'],
    ({ tempDir }) => piped('in-old.parquet', { format: 'parquet', tempDir }),
  ],
  'CSV that waits for its columns': [{ SPILL }, ['a.csv'], () => Readable.from(LONG)],
  'a written workbook': [{ SPILL, OUTPUT }, ['a.xlsx'], () => Readable.from(LONG)],
};

let total = 0;
afterAll(() => process.env.ROWDIFF_EFFORT && console.log(`${total} faults injected`));

describe.each(Object.entries(JOBS))('%s', (_name, [seams, outputs, create]) => {
  test.each(Object.keys(seams))(
    'is right, or fails clearly and leaves nothing, at any fault of %s',
    async (seam) => {
      const path = folder();
      const used = new Set();
      const options = { key: 'id', memory: 6000, threads: 1, tempDir: path() };
      const read = (name) => used.add(`in-${name}`) && readRows(path(`in-${name}`));
      const write = (rows, index) => pipeline(rows, writeRows(path(outputs[index]), { tempDir: path() }));
      async function job() {
        const results = await Promise.allSettled([create(options, read)].flat().map(write));
        for (const { status, reason } of results) if (status === 'rejected') throw reason;
      }
      function reset() {
        for (const name of used.size > 0 ? used : Object.keys(FILES)) writeFileSync(path(name), FILES[name]);
        for (const name of outputs) writeFileSync(path(name), 'as it was');
      }
      const struck = await injectEach(seams[seam], { job, path, reset, outputs });
      expect(struck).toBeGreaterThanOrEqual(5);
      total += struck;
    },
    600_000,
  );
});
