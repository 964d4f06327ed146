// Only compiled, against the built package, by types.test.js.
import { pipeline } from 'node:stream/promises';
import { apply, diff, flag, intersect, mergeRows, partition, SKIP, writeRows } from 'rowdiff';

interface Customer {
  id: number;
  name: string;
}
interface Order {
  customer: number;
  total: number;
}
declare const a: Customer[];
declare const b: Order[];
const key = 'id=customer';

const all = intersect({
  key,
  a,
  b,
  outputs: ['both', 'onlyA', 'onlyB'],
  transform: async ({ name }, { total }) => (total > 0 ? { name, total } : SKIP),
});
for await (const { name, total } of all) console.log(name.length, total.toFixed());
for await (const { name } of all.onlyA) console.log(name.length);
// @ts-expect-error: an order has no name
for await (const { name } of all.onlyB) console.log(name);

const orphans = intersect({ key, a, b, outputs: ['onlyB'] });
for await (const { total } of orphans) console.log(total.toFixed());
// @ts-expect-error: it was not asked for
orphans.both.read();

for await (const row of intersect({ key, a, b, transform: mergeRows }))
  console.log(row.name.length, row.total.toFixed());
// @ts-expect-error: a customer has no total
intersect({ key, a, b, transform: ({ total }) => ({ total }) });

const applied = apply({ key: 'id', before: a, changes: diff({ key: 'id', before: a, after: a }), rejects: true });
for await (const { name } of applied) console.log(name.length);
await pipeline(applied.rejects, writeRows('rejects.ndjson'));
// @ts-expect-error: it was not asked for
apply({ key: 'id' }).rejects.read();

for await (const { name } of partition<Customer>({ key: 'id', parts: 2 }).parts[0]) console.log(name.length);
// @ts-expect-error: there is no such preset
flag({ key: 'id', preset: 'kettle' });
