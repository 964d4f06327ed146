// Diffs two large CSV files, in no order, within a small memory budget.
// Run it with: node examples/large-files.js [rows]
import { createWriteStream } from 'node:fs';
import { mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { diff, readRows, writeRows } from 'rowdiff';

const rows = Number(process.argv[2] ?? 2_000_000);

/** Of each hundred accounts, one is closed, one is opened and one has a new balance. */
function* accounts(isNew) {
  let text = 'id,email,balance\n';
  for (let count = 0; count < rows; count++) {
    const id = (count * 15_485_863) % rows;
    if (id % 100 === (isNew ? 0 : 1)) continue;
    text += `${id},user${id}@example.com,${isNew && id % 100 === 2 ? 0 : id + 1}.00\n`;
    if (text.length < 65_536) continue;
    yield text;
    text = '';
  }
  yield text;
}

const dir = await mkdtemp(join(tmpdir(), 'rowdiff-example-'));
const [oldFile, newFile, changesFile] = ['old.csv', 'new.csv', 'changes.csv'].map((name) => join(dir, name));
try {
  await pipeline(accounts(false), createWriteStream(oldFile));
  await pipeline(accounts(true), createWriteStream(newFile));

  const changes = diff({ key: 'id:number', after: readRows(newFile), memory: '64MB' });
  await pipeline(readRows(oldFile), changes, writeRows(changesFile));

  const { added, removed, changed, identical } = changes.stats;
  console.log(`${added} added, ${removed} removed, ${changed} changed, ${identical} identical`);
  console.log(`${(await stat(changesFile)).size} bytes of changes`);
} finally {
  await rm(dir, { recursive: true });
}
