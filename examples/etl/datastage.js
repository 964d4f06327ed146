// Change Capture, then Change Apply: the captured rows turn the old stock list into the new one.
import { pipeline } from 'node:stream/promises';
import { apply, flag, readRows, writeRows } from 'rowdiff';

const read = (name) => readRows(new URL(name, import.meta.url));
const stage = { key: 'sku:number', compare: ['price'], preset: 'datastage-capture' };
const capture = () => flag({ ...stage, before: read('stock-before.csv'), after: read('stock-after.csv') });

await pipeline(capture(), writeRows(process.stdout, { format: 'csv' }));
await pipeline(
  read('stock-before.csv'),
  apply({ ...stage, changes: capture() }),
  writeRows(process.stdout, { format: 'csv' }),
);
