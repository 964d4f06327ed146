// Readers of results. Each calls `emit` with every record, and none uses rowdiff, which must not judge itself.

import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { read as readCsv } from '../peers/udsv.js';

export const readRecords = (path, emit) => (path.endsWith('.ndjson') ? readNdjson(path, emit) : readCsv(path, emit));

async function readNdjson(path, emit) {
  for await (const line of createInterface(createReadStream(path))) emit(JSON.parse(line));
}
