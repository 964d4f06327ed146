// A preview of a data comparison, with the target's price beside the source's.
import { pipeline } from 'node:stream/promises';
import { flag, readRows, writeRows } from 'rowdiff';

const read = (name) => readRows(new URL(name, import.meta.url));

const comparison = flag({
  preset: 'finedatalink',
  before: read('stock-before.csv'),
  after: read('stock-after.csv'),
  key: 'sku',
  compare: ['price'],
  codes: { changed: 'Updated' },
  returnFields: ['price'],
  limit: 3,
});
await pipeline(comparison, writeRows(process.stdout, { format: 'csv' }));
