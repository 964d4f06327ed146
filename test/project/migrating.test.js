import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { rowdiff } from '../support/command.js';

const cwd = fileURLToPath(new URL('../../examples/etl', import.meta.url));
const manual = readFileSync(new URL('../../docs/migrating.md', import.meta.url), 'utf8');
const run = (name) => execFileSync(process.execPath, [name], { cwd, encoding: 'utf8' });

/** The command and the rows that the manual shows for a tool. */
function shownFor(tool) {
  const [, command, rows] = manual.match(
    new RegExp(`## ${tool}\n.*?\`\`\`sh\nrowdiff (.*?)\n.*?\`\`\`csv\n(.*?)\`\`\``, 's'),
  );
  return { command: command.replaceAll("'", ''), rows };
}

test.each(['DataStage', 'CloverDX', 'FineDataLink', 'Hop'])("the manual's command for %s gives its rows", (tool) => {
  const { command, rows } = shownFor(tool);
  expect(rowdiff(command, { cwd }).stdout).toBe(rows);
});

test.each(['FineDataLink', 'Hop'])('the example for %s gives the same rows', (tool) => {
  expect(run(`${tool.toLowerCase()}.js`)).toBe(shownFor(tool).rows);
});

test('the example for DataStage captures changes and applies them', () => {
  expect(run('datastage.js')).toBe(
    `${shownFor('DataStage').rows}sku,item,price\n1,bolt,0.10\n3,washer,0.03\n4,rivet,0.08\n`,
  );
});

test('the example for CloverDX reshapes the rows of all three ports', () => {
  expect(run('cloverdx.js').trim().split('\n').map(JSON.parse)).toEqual([
    { order: null, item: 'nut', status: 'never ordered' },
    { order: '101', item: 'bolt', status: 'ordered' },
    { order: '104', item: 'bolt', status: 'ordered' },
    { order: '103', item: null, status: 'unknown product' },
  ]);
});
