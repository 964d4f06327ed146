import { expect, test } from 'vitest';
import { Report } from '../../index.ts';
import { AFTER, BEFORE, csv, reportOn } from './support.js';

const columnsOf = async (...inputs) => (await reportOn(...inputs)).findings.columns;

test('tells the kinds of change in each column', async () => {
  const spelling = (count) => ({ count, isEstimate: false });
  expect(await columnsOf(BEFORE, AFTER)).toEqual([
    { name: 'note', changed: 2, emptied: 1, filled: 1, spelling: spelling(0), example: ['old', null] },
    {
      name: 'price',
      changed: 1,
      emptied: 0,
      filled: 0,
      spelling: spelling(0),
      largest: '+1.75',
      example: ['10.50', '12.25'],
    },
    { name: 'name', changed: 1, emptied: 0, filled: 0, spelling: spelling(1), example: ['Desk', 'desk'] },
  ]);
});

test.each(['csv', 'ndjson', 'objects'])('totals are exact far past the sample, from %s', async (format) => {
  const rows = (value) => Array.from({ length: 6000 }, (_, id) => ({ id, n: value(id) }));
  const sides = [
    rows((id) => (id % 10 === 1 ? null : 0.1)),
    rows((id) => (id % 20 === 2 ? null : id === 5998 ? -70.2 : 0.3)),
  ];
  const [before, after] = sides.map((side) => {
    if (format === 'csv') return csv('id,n', side.length, (id) => `${id},${side[id].n ?? ''}`);
    return format === 'objects' ? side : side.map((row) => `${JSON.stringify(row)}\n`).join('');
  });
  const [column] = await columnsOf(before, after, format === 'ndjson' ? { format } : {});
  expect(column).toMatchObject({ changed: 6000, emptied: 300, filled: 600, largest: '-70.3' });
});

test('the largest difference is exact for numbers that no double holds, and reads spellings under a type', async () => {
  const big = await columnsOf(
    'id,n\n1,90071992547409931\n2,90071992547409931\n',
    'id,n\n1,90071992547409932\n2,90071992547409934\n',
  );
  expect(big[0].largest).toBe('+3');
  const spelled = await columnsOf('id,n\n1,"1,5"\n2,1.000\n', 'id,n\n1,2\n2,3\n', { type: { n: 'number' } });
  expect(spelled[0].largest).toBe('-997');
});

test('changes in spelling are estimated once there are many', async () => {
  const before = csv('id,v', 30_000, (id) => `${id},word`);
  const after = csv('id,v', 30_000, (id) => `${id},${id % 2 ? 'WORD' : 'other'}`);
  const [{ spelling }] = await columnsOf(before, after);
  expect(spelling.isEstimate).toBe(true);
  expect(Math.abs(spelling.count - 15_000)).toBeLessThan(1500);
});

test('keeps the first rows of each type, and a late one of a column that seldom changes', async () => {
  const before = csv('id,a,b', 500, (id) => `${id},x,x`);
  const after = csv('id,a,b', 600, (id) => `${id},y,${id === 499 ? 'y' : 'x'}`);
  const { rows } = (await reportOn(before, after, { key: 'id:number' }, new Report({ rows: 2 }))).findings;
  expect(rows.map(({ type, key }) => `${type} ${key}`)).toEqual([
    'changed 0',
    'changed 1',
    'changed 499',
    'added 500',
    'added 501',
  ]);
});

test('stays small on long cells, and keeps the place where they differ', async () => {
  const text = (end) => csv('id,v', 200, (id) => `${id},${'x'.repeat(20_000)}${end}`);
  const { findings } = await reportOn(text('old'), text('new'));
  expect(findings.columns[0].example).toEqual([`…${'x'.repeat(100)}old`, `…${'x'.repeat(100)}new`]);
  expect(JSON.stringify(findings).length).toBeLessThan(100_000);
});

test('a report serves one diff, and only once that has ended', async () => {
  const report = new Report();
  await expect(report.toHtml()).rejects.toThrow('not complete');
  await reportOn(BEFORE, AFTER, {}, report);
  await expect(reportOn(BEFORE, AFTER, {}, report)).rejects.toThrow('has been used');
});
