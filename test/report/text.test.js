import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { AFTER, BEFORE, csv, reportOn } from './support.js';

const viewOf = async (before, after, options) => (await reportOn(before, after)).toText(options);

test('shows counts, columns, hints and rows', async () => {
  expect(await viewOf(BEFORE, AFTER)).toBe(`before → after, by id
1 added   1 removed   2 changed   1 identical

column  changed  emptied  filled  spelling  max diff  example
note          2        1       1                      old → (empty)
price         1                                +1.75  10.50 → 12.25
name          1                          1            Desk → desk

Values differ only in spelling in "name" (1 of 1: letter case). To ignore that,
add: --ignore-case

+ 5  Shelf, 40, oak
- 3  Sofa, 300, big
~ 1  price  10.50 → 12.25
     note   old → (empty)
~ 2  name   Desk → desk
     note   (empty) → new
`);
});

test('names the columns that only one input has', async () => {
  expect(await viewOf('id,a\n1,\n', 'id,b\n1,\n')).toContain('columns only in before: a\ncolumns only in after: b\n');
});

test('aligns wide characters', async () => {
  const view = await viewOf('id,城市,zip\n北京,a,1\nx,a,1\n', 'id,城市,zip\n北京,b,1\nx,a,b\n');
  expect(view).toContain('zip           1  1 → b\n城市          1  a → b\n');
  expect(view).toContain('~ x     zip   1 → b\n~ 北京  城市  a → b\n');
});

test.each([
  ['a ', 'a', 'a· → a'],
  ['a\u00a0b', 'a\u200bb', 'a\\u00a0b → a\\u200bb'],
  ['\x1b[2J\n', '\u202eabc', '\\u001b[2J\\n → \\u202eabc'],
  ['é', 'e\u0301', '\\u00e9 → e\\u0301'],
  ['\\n', '\n', '\\u005cn → \\n'],
  ['1', 1, '"1" → 1'],
  ['', null, '"" → (empty)'],
])('shows how %j differs from %j', async (before, after, shown) => {
  expect(await viewOf([{ id: 1, v: before }], [{ id: 1, v: after }])).toContain(`~ 1  v  ${shown}\n`);
});

test('cuts long values to where they differ', async () => {
  const view = await viewOf(...['old', 'new'].map((end) => [{ id: 1, v: `${'x'.repeat(200)} ${end}` }]), { width: 40 });
  expect(view).toMatch(/~ 1 {2}v {2}…x+ old → …x+ new\n/);
});

test('fits a screen, with rows of every type', async () => {
  const before = csv('id,a,b', 300, (id) => `${id},x,x`);
  const lines = (
    await viewOf(
      before,
      csv('id,a,b', 300, (id) => `${id + 100},y,x`),
      { height: 22 },
    )
  )
    .trimEnd()
    .split('\n');
  expect(lines).toHaveLength(22);
  expect(lines.map((line) => line[0]).join('')).toContain('+++++-----~~~~~');
  expect(lines.at(-1)).toMatch(/^and 385 more/);
});

test('no data makes a line too wide or reaches the terminal as a control code, and colour changes no text', async () => {
  const unit = fc.constantFrom('a', ' ', '漢', '👩‍🔬', 'é', '\u0301', '\x1b', '\x9b', '\r', '\u2028', '9');
  const text = fc.string({ unit, maxLength: 60, size: 'max' });
  const rows = fc.uniqueArray(fc.tuple(text, text, text, text), { selector: ([id]) => id, minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(rows, text, fc.integer({ min: 30, max: 100 }), async (cells, name, width) => {
    const before = cells.map(([id, value]) => ({ id, [name]: value }));
    const after = cells.map(([id, , value, other], index) => ({ id: index ? id : `${id}!`, [name]: value, other }));
    const report = await reportOn(before, after);
    report.findings.hints = report.findings.hints.map(({ text }) => ({ text }));
    const view = await report.toText({ width });
    expect(view.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u2028]/u);
    expect(Math.max(...view.split('\n').map((line) => stringWidth(line)))).toBeLessThanOrEqual(width);
    expect(stripVTControlCharacters(await report.toText({ width, color: true }))).toBe(view);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
