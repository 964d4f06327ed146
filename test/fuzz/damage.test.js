import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { readRows } from '../../index.ts';
import { bareWorkbook } from '../formats/support.js';
import { chunked, range } from '../support/rows.js';
import { fuzz, outcomeOf } from './fuzz.js';

const ROWS = range(20, (at) => ({ id: `k${at}` }));
const IDS = ROWS.map(({ id }) => id);
const sheetRow = (text) => `<row><c t="inlineStr"><is><t>${text}</t></is></c></row>`;
const FILES = {
  csv: gzipSync(['id', ...IDS].join('\n')),
  xlsx: await bareWorkbook(['id', ...IDS].map(sheetRow).join('')),
  parquet: Buffer.from(parquetWriteBuffer({ columnData: [{ name: 'id', data: IDS }] })),
};

/** The first bytes say what the file is, and are left alone. */
const damage = (bytes) =>
  fc.tuple(fc.integer({ min: 4, max: bytes.length - 1 }), fc.nat(8)).map(([at, bit]) => {
    return bit === 8 ? bytes.subarray(0, at) : Buffer.from(bytes.with(at, bytes[at] ^ (1 << bit)));
  });

const read = (bytes, format) => outcomeOf(readRows(chunked(bytes), { format }));

for (const [name, format] of [
  ['gzip', 'csv'],
  ['a workbook', 'xlsx'],
]) {
  fuzz(
    `${name} with a flipped bit or a cut end gives its rows or an error of ours`,
    damage(FILES[format]),
    60,
    async (bytes) => {
      const outcome = await read(bytes, format);
      if (!outcome.code) expect(outcome).toEqual(ROWS);
    },
  );
}

// Parquet need not have checksums, so its values may come out changed.
fuzz(
  'Parquet with a flipped bit or a cut end gives as many rows or an error of ours',
  damage(FILES.parquet),
  60,
  async (bytes) => {
    const outcome = await read(bytes, 'parquet');
    if (!outcome.code) expect(outcome).toHaveLength(ROWS.length);
  },
);

test.each([[[7]], [[1e6]]])('zeros may pad gzip, but data after them is damage, in chunks of %j', async (sizes) => {
  const rowsOf = (...parts) => outcomeOf(readRows(chunked(Buffer.concat(parts), sizes), { format: 'csv' }));
  expect(await rowsOf(FILES.csv, Buffer.alloc(20))).toEqual(ROWS);
  expect(await rowsOf(FILES.csv, Buffer.alloc(20), gzipSync('\nmore'))).toMatchObject({ code: 'BAD_FILE' });
});
