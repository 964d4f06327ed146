import { BlockReader } from '../blocks.js';
import type { Format } from '../format.js';
import { readJsonArray } from './array.js';
import { JsonEncoder } from './encoder.js';

export const ndjsonFormat: Format = {
  extensions: ['.ndjson', '.jsonl'],
  async read(bytes) {
    const blocks = new BlockReader(bytes);
    await blocks.skipByteOrderMark();
    return { layout: { kind: 'ndjson' }, blocks, firstLine: 1, typed: true, stored: true };
  },
  encoder: () => new JsonEncoder(false),
};

export const jsonFormat: Format = {
  extensions: ['.json'],
  async read(bytes) {
    const batches = readJsonArray(bytes);
    return {
      layout: { kind: 'objects' },
      typed: true,
      stored: true,
      unit: 'line',
      read: async () => (await batches.next()).value,
    };
  },
  encoder: () => new JsonEncoder(true),
};
