import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BIN } from '../support/command.js';
import { node, project, ROOT, runScript, typeErrors } from '../support/script.js';

const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith('.md'),
);
const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

/** The blocks of one language, each with the `text` block that follows at once, if any. */
function blocks(page, language) {
  const text = textOf(page);
  const pattern = new RegExp(`^\`{3}${language}\n(.*?)^\`{3}\n(?:\n\`{3}text\n(.*?)^\`{3})?`, 'gms');
  return [...text.matchAll(pattern)].map(({ 1: code, 2: output, index }) => {
    return { code, output, line: text.slice(0, index).split('\n').length };
  });
}

describe.each(PAGES)('%s', (page) => {
  test.each(blocks(page, 'js'))('the code at line $line runs', ({ code, output }) => {
    const path = project();
    cpSync(join(ROOT, 'examples/data'), path(), { recursive: true });
    expect(runScript(code, path())).toMatchObject({ status: 0, stderr: '', ...(output && { stdout: output }) });
  });

  test('links lead to files', () => {
    const targets = [...textOf(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => target);
    expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
  });
});

test('the TypeScript blocks have no type errors', () => {
  const files = PAGES.flatMap((page) =>
    blocks(page, 'ts').map(({ code, line }) => [`${page.replace('/', '-')}-${line}.ts`, code]),
  );
  expect(typeErrors(Object.fromEntries(files))).toBe('');
});

const EXAMPLE_CHANGES =
  '_change,sku,name,price,stock\nremoved,B-200,"Bolts, box of 50",7.25,120\nchanged,C-300,Chisel,13.00,38\nadded,E-500,Emery cloth,2.10,300\n';

test("the README's first command diffs the example files", () => {
  const [{ code }] = blocks('README.md', 'sh');
  const args = code.trim().replace('npm ci && node ', '').split(' ');
  expect(node(args, { cwd: ROOT })).toMatchObject({ status: 1, stdout: EXAMPLE_CHANGES });
});

test("the README's commands sync an SQLite table", () => {
  const path = project();
  cpSync(join(ROOT, 'examples/data'), path(), { recursive: true });
  const { code } = blocks('README.md', 'sh').find((block) => block.code.includes('rowdiff sync'));
  const script = code.replace(/^npm install.*\n/, '').replaceAll('npx rowdiff', `node "${BIN}"`);
  expect(spawnSync('sh', ['-ec', script], { cwd: path(), encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '4 added, 0 removed, 0 changed, 0 identical\n1 added, 1 removed, 1 changed, 2 identical\n',
  });
});
