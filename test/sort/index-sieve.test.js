import { appendFileSync, createReadStream, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { diff, readRows } from '../../index.ts';
import { IndexSieve } from '../../lib/sort/index-sieve.ts';
import { folder } from '../support/files.js';

const diffFiles = (path, options, open = readRows) =>
  diff({ key: 'id', before: open(path('before.csv')), after: open(path('after.csv')), ...options });

const numbered = (count, cellOf) => Array.from({ length: count }, (_, id) => `${(id * 7919) % count},${cellOf(id)}`);

function spyOnSieve(method) {
  const spy = vi.spyOn(IndexSieve.prototype, method);
  spy.mockClear();
  return spy;
}

test('files give the changes and errors that the same bytes give as streams with no shortcut', async () => {
  const path = folder();
  const drop = spyOnSieve('drop');
  const cell = fc.constantFrom('a', 'a', 'a', '"a"', 'b', '', '""', '"x\ny"', '"a"""', 'a"', 'é');
  const row = fc.tuple(fc.nat(60), cell, fc.constantFrom('\n', '\n', '\n', '\r\n', '\n\n'));
  const table = fc.tuple(fc.array(row, { maxLength: 60, size: 'max' }), fc.boolean()).map(([rows, isCut]) => {
    const text = `id,v\n${rows.map(([id, value, end]) => `${id},${value}${end}`).join('')}`;
    return isCut ? text.trimEnd() : text;
  });
  const outcome = (changes) =>
    changes.toArray().then(
      (list) => [list, changes.stats],
      (error) => error.message,
    );
  await fc.assert(
    fc.asyncProperty(
      table,
      table,
      fc.constantFrom('error', 'first', 'last', 'pair'),
      fc.integer({ min: 8, max: 200 }),
      async (before, after, duplicates, batchSize) => {
        writeFileSync(path('before.csv'), before);
        writeFileSync(path('after.csv'), after);
        const slow = diffFiles(path, { duplicates, shortcuts: false }, (file) => readRows(createReadStream(file)));
        expect(await outcome(diffFiles(path, { duplicates, batchSize, threads: 1 }))).toEqual(await outcome(slow));
      },
    ),
    { seed: 1, numRuns: 150 },
  );
  expect(drop).toHaveBeenCalled();
});

test('identical rows are dropped in whichever window of the left file they lie', async () => {
  const long = 'x'.repeat(100);
  const path = folder({
    'before.csv': `id,v\n${numbered(2000, () => long).join('\n')}`,
    'after.csv': `id,v\n${numbered(2000, (id) => (id % 100 ? long : 'new'))
      .reverse()
      .join('\n')}`,
  });
  const drop = spyOnSieve('drop');
  const changes = diffFiles(path, { memory: '200KB', threads: 1 });
  await changes.toArray();
  expect(changes.stats).toMatchObject({ added: 0, removed: 0, changed: 20, identical: 1980 });
  const windows = drop.mock.calls.map(([, { stretch }]) => stretch).filter(({ length }) => length > 1000);
  expect(new Set(windows.map(({ position }) => position)).size).toBe(3);
  expect(drop.mock.results.reduce((sum, { value }) => sum + value, 0)).toBe(1980);
});

test('where a sample finds no identical pair, the rest are not compared early, and the few there are still count', async () => {
  const path = folder({
    'before.csv': `id,v\n${numbered(2000, () => 'old').join('\n')}`,
    'after.csv': `id,v\n${numbered(2000, (id) => (id === 1 ? 'old' : 'new')).join('\n')}`,
  });
  const drop = spyOnSieve('drop');
  const changes = diffFiles(path, { batchSize: 500, threads: 1 });
  await changes.toArray();
  expect(changes.stats).toMatchObject({ added: 0, removed: 0, changed: 1999, identical: 1 });
  expect(drop).toHaveBeenCalledTimes(32);
});

test('rows that prove shorter than the first ones overflow the index, and are sorted instead', async () => {
  const text = (last) =>
    `id,v\n${numbered(9000, (id) => (id < 10 ? 'x'.repeat(1000) : id === 8999 ? last : '')).join('\n')}\n`;
  const path = folder({ 'before.csv': text('old'), 'after.csv': text('new') });
  const [describe, drop] = [spyOnSieve('describe'), spyOnSieve('drop')];
  const changes = diffFiles(path, { memory: '100KB', threads: 1 });
  expect(await changes.toArray()).toMatchObject([{ type: 'changed', after: { id: '1081', v: 'new' } }]);
  expect(changes.stats.identical).toBe(8999);
  expect(describe).toHaveBeenCalled();
  expect(drop).not.toHaveBeenCalled();
});

test('a file that changes between two readings is an error', async () => {
  const path = folder({ 'before.csv': 'id,v\n1,a\n', 'after.csv': 'id,v\n1,a\n' });
  spyOnSieve('pair').mockImplementationOnce(() => appendFileSync(path('after.csv'), '2,b\n'));
  await expect(diffFiles(path).toArray()).rejects.toMatchObject({
    code: 'READ_FAILED',
    side: 'after',
    problem: expect.stringContaining('changed'),
  });
});
