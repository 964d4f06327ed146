// Merge rows (diff), with no Sort rows before it.
import { pipeline } from 'node:stream/promises';
import { flag, readRows, writeRows } from 'rowdiff';

const read = (name) => readRows(new URL(name, import.meta.url));

await pipeline(
  read('stock-before.csv'),
  flag({ preset: 'hop', key: 'sku:number', compare: ['item', 'price'], after: read('stock-after.csv') }),
  writeRows(process.stdout, { format: 'csv' }),
);
