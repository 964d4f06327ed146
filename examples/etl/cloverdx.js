// DATA_INTERSECTION with a transform for the pairs, and another shape for the unmatched rows of each side.
import { intersect, readRows, SKIP } from 'rowdiff';

const read = (name) => readRows(new URL(name, import.meta.url));

const ports = intersect({
  key: '$sku=$product',
  a: read('stock-before.csv'),
  b: read('orders.csv'),
  outputs: ['both', 'onlyA', 'onlyB'],
  transform: ({ item }, { order, quantity }) => (quantity === '0' ? SKIP : { order, item, status: 'ordered' }),
});

// Each port is a Readable, so `map` reshapes its rows.
const outputs = await Promise.all([
  ports.onlyA.map(({ item }) => ({ order: null, item, status: 'never ordered' })).toArray(),
  ports.both.toArray(),
  ports.onlyB.map(({ order }) => ({ order, item: null, status: 'unknown product' })).toArray(),
]);
for (const row of outputs.flat()) console.log(JSON.stringify(row));
