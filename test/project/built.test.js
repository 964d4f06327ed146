// The other tests import the source. The bundle loads some parts on demand, and in another order.
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { workbook } from '../formats/support.js';
import { project, runScript } from '../support/script.js';

const outputOf = (body, files) => {
  const imports = `import { pipeline } from 'node:stream/promises'; import { diff, readRows, Report, writeRows } from 'rowdiff';`;
  const { stdout, stderr } = runScript(imports + body, project(files)());
  return stderr + stdout;
};
const printRows = (file) => `for await (const { id } of readRows('${file}')) console.log(id);`;

test.each(['csv', 'csv.gz', 'ndjson', 'json', 'xlsx'])('the built library writes and reads .%s', (extension) => {
  const file = `rows.${extension}`;
  expect(outputOf(`await pipeline([{ id: 'a' }], writeRows('${file}')); ${printRows(file)}`)).toBe('a\n');
});

test.each([
  ['rows.xls', workbook({ S: [['id'], ['a']] }, 'xls')],
  ['rows.parquet', Buffer.from(parquetWriteBuffer({ columnData: [{ name: 'id', type: 'STRING', data: ['a'] }] }))],
])('the built library reads %s', (file, content) => {
  expect(outputOf(printRows(file), { [file]: content })).toBe('a\n');
});

test.each(['toText', 'toHtml'])('the built library shows a report with %s', (view) => {
  const body = `const report = new Report();
    await diff({ key: 'id', before: [], after: [{ id: 'only-here' }], report }).toArray();
    console.log((await report.${view}()).includes('only-here'));`;
  expect(outputOf(body)).toBe('true\n');
});
