import { expect, test } from 'vitest';
import { apply, partition } from '../../index.ts';

test.each([
  [{ trim: true, normalize: true }, ' e\u0301', 'é'],
  [{ null: ['NA'] }, 'NA', null],
  [{ type: { id: 'number' } }, '1.250,5', '1250.50'],
  [{ type: { id: 'date' }, dateOrder: 'dmy' }, '02/11/2024', '2024-11-02'],
])('under %j, partition puts %j with %j', async (options, ...ids) => {
  const split = partition({ key: 'id', parts: 16, ...options });
  for (const id of ids) split.write({ id });
  split.end();
  const parts = await Promise.all(split.parts.map((part) => part.toArray()));
  expect(parts.filter(({ length }) => length > 0)).toEqual([ids.map((id) => ({ id }))]);
});

test('apply reads text into typed rows by the conventions of the changes', async () => {
  const before = [1, 2].map((id) => ({ id, n: 0 }));
  const changes = ['_change,id,n\nchanged,1,1.234\nchanged,2,"2,5"\n'];
  expect(await apply({ key: 'id', before, changes, format: { changes: 'csv' } }).toArray()).toEqual([
    { id: 1, n: 1234 },
    { id: 2, n: 2.5 },
  ]);
});
