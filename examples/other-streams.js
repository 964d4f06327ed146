// An operator is a native Transform, so it fits between the stages of other packages.
// Run it with: node examples/other-streams.js
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { diff } from 'rowdiff';
import split2 from 'split2';
import streamArray from 'stream-json/streamers/stream-array.js';
import { objectTransform } from 'through2';

const yesterday = Readable.from(['{"host":"db1","version":15}\n{"host":"web1","version":3}\n']);
const today = Readable.from(['[{"host":"db1","version":16},{"host":"web2","version":3}]']);

function describe({ type, key, before, after, columns = [] }) {
  const details = columns.map((name) => `, ${name} ${before[name]} -> ${after[name]}`);
  return `${key.host}: ${type}${details.join('')}\n`;
}

const changes = diff({ key: 'host' });
await Promise.all([
  pipeline(
    yesterday,
    split2(JSON.parse),
    changes,
    objectTransform(async (change) => describe(change)),
    process.stdout,
  ),
  pipeline(
    today,
    streamArray.withParserAsStream(),
    objectTransform(async ({ value }) => value),
    changes.after,
  ),
]);
