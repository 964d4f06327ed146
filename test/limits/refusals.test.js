import { truncateSync } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { diff, partition, readRows, sort, writeRows } from '../../index.ts';
import { folder } from '../support/files.js';
import { chunked, collector, failureOf, range } from '../support/rows.js';
import { runScript } from '../support/script.js';

const OVER_LIMIT = { code: 'OVER_LIMIT' };
const LONG_ONLY = [
  ['a.csv', 'id,"note', 'OVER_LIMIT'],
  ['a.ndjson', '{"id":1}\n{"id":"', 'OVER_LIMIT'],
  ['a.json', '[{"id":"', 'BAD_JSON'],
];

test.each([
  ['a.csv', `id,note\n${'1,a\n'.repeat(2000)}2,"open`, 'OVER_LIMIT'],
  ...(process.env.ROWDIFF_EFFORT ? LONG_ONLY : []),
])('an open quote in a 10 GB %s, case %#, is refused in under 1 GB of memory', (name, start, code) => {
  const file = folder({ [name]: start })(name);
  truncateSync(file, 10 * 2 ** 30);
  const { stdout } = runScript(`
      import { diff, readRows } from 'rowdiff';
      const before = readRows(${JSON.stringify(file)});
      const error = await diff({ key: 'id', before, after: [] }).toArray().catch((error) => error);
      console.log(error.code, process.resourceUsage().maxRSS);`);
  expect(stdout.split(' ')[0]).toBe(code);
  expect(Number(stdout.split(' ')[1])).toBeLessThan(2 ** 20);
});

test('gzip that inflates without end is refused', async () => {
  const member = gzipSync(Buffer.alloc(2 ** 22, ' '));
  async function* endless() {
    yield gzipSync('id\n1\n');
    for (;;) yield member;
  }
  expect(await failureOf(readRows(endless(), { format: 'csv' }))).toMatchObject(OVER_LIMIT);
});

const nested = (depth) => range(depth).reduce((inner) => [inner], 1);
const written = (rows, format) => pipeline(rows, writeRows(collector(), { format }));

function cyclic() {
  const value = {};
  return Object.assign(value, { left: value, right: value });
}

const USES = {
  'a compared value': (v) =>
    diff({ key: 'id', sorted: true, before: [{ id: 1, v: v() }], after: [{ id: 1, v: v() }] }).toArray(),
  'a sorted value': (v) => sort({ key: 'id', input: [{ id: 1, v: v() }] }).toArray(),
  'a key': (v) => sort({ key: 'v', input: [{ v: v() }] }).toArray(),
  'a late part of a whole row': (v) =>
    diff({ sorted: true, before: [{ id: 1 }, { id: 2, v: v() }], after: [] }).toArray(),
  'a key of partition': (v) => {
    const slices = partition({ key: 'v', parts: 1 });
    return Promise.all([pipeline([{ v: v() }], slices), slices.parts[0].toArray()]);
  },
  'a cell of CSV': (v) => written([{ v: v() }], 'csv'),
  'a member of NDJSON': (v) => written([{ v: v() }], 'ndjson'),
  'a member of an event': (v) => written([{ type: 'added', key: { id: 1 }, after: { id: 1, v: v() } }], 'ndjson'),
};

describe.each(Object.entries(USES))('%s', (_name, use) => {
  test('may be nested 500 deep, but not 100,000 deep or without end', async () => {
    await use(() => nested(500));
    expect(await failureOf(use(() => nested(100_000)))).toMatchObject(OVER_LIMIT);
    expect(await failureOf(use(cyclic))).toMatchObject(OVER_LIMIT);
  });
});

test.each([
  ['ndjson', '{"v":'],
  ['json', '[{"v":'],
])('%s that opens brackets without end is refused', async (format, start) => {
  expect(await failureOf(readRows(chunked(start + '['.repeat(1e6)), { format }))).toMatchObject(OVER_LIMIT);
});

test('text nested too deep to compare with a nested value is just different', async () => {
  const before = readRows(chunked(`id,v\n1,${'['.repeat(1e5)}1e400${']'.repeat(1e5)}`), { format: 'csv' });
  expect(await diff({ key: 'id', before, after: [{ id: 1, v: [] }] }).toArray()).toMatchObject([{ columns: ['v'] }]);
});

test('rows that bring new columns without end are refused', async () => {
  function* endless() {
    for (let id = 0; ; id++) yield Object.fromEntries([['id', id], ...range(1000, (at) => [`${id}.${at}`, 1])]);
  }
  const input = Readable.from(endless());
  expect(await failureOf(sort({ key: 'id', input, highWaterMark: 4 }))).toMatchObject(OVER_LIMIT);
});
