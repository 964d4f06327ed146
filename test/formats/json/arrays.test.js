import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diff, readRows } from '../../../index.ts';
import { forAll } from '../../support/property.js';
import { chunked } from '../../support/rows.js';
import { failure, rowsOf } from '../support.js';

const ROWS = [{ id: 1, tags: [{ a: 'é' }] }, { id: 9007199254740993n }];
const [FIRST, SECOND] = ['{"id":1,"tags":[{"a":"é"}]}', '{"id":9007199254740993}'];
const ARRAY = `[${FIRST},\n${SECOND}]`;
const LINES = `${FIRST}\r\n${SECOND}`;
const WRAPPED = `{"items":[{"no":1}],"data":{"n":[[1]],"items":${ARRAY},"next":null},"more":[]}`;
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

test.each([
  ['an array under a path', WRAPPED, { format: 'json', path: 'data.items' }],
  [
    'an array under a path with an index',
    `{"pages":[{"rows":[]},{"rows":${ARRAY}}]}`,
    { format: 'json', path: 'pages[1].rows' },
  ],
  ['NDJSON that is called JSON', `\ufeff\n${LINES}`, { format: 'json' }],
  ['an array that is called NDJSON', ARRAY, { format: 'ndjson' }],
  ['NDJSON with CR line ends', LINES.replace('\r\n', '\r'), { format: 'ndjson' }],
  ['JSON in UTF-16', utf16(ARRAY), { format: 'json' }],
  ['NDJSON in UTF-16', utf16(LINES), { format: 'ndjson' }],
])('reads %s', async (_, content, options) => {
  for (const chunk of [1, Infinity]) expect(await rowsOf(content, { ...options, chunk })).toEqual(ROWS);
});

test.each([
  ['a wrapper without a path', WRAPPED, undefined, '"items", "data.n", "data.items", "more"'],
  ['an empty file', '', undefined, 'it is empty'],
  ['a path that is not there', WRAPPED, 'data.rows', 'no array at "data.rows"'],
  ['a path into a bare array', ARRAY, 'data', 'leave out "path"'],
  ['a file that is cut short after its rows', WRAPPED.slice(0, -1), 'data.items', 'not valid JSON'],
])('refuses %s', async (_, content, path, words) => {
  await expect(rowsOf(content, { format: 'json', path })).rejects.toMatchObject(failure('BAD_JSON', words));
});

test('finds a nested key in rows under a path', async () => {
  const rows = await rowsOf('{"d":[{"u":{"id":2}},{"u":{"id":1}}]}', { format: 'json', path: 'd', key: 'u.id' });
  expect(rows).toEqual([{ u: { id: 1 } }, { u: { id: 2 } }]);
});

const object = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 });
const spelled = fc
  .tuple(fc.array(object), fc.constantFrom('', '\t', '\r\n '))
  .map(([rows, indent]) =>
    JSON.stringify(rows, (_, value) => (typeof value === 'number' && Math.abs(value) >= 2 ** 53 ? 0 : value), indent),
  );
const chunks = fc.constantFrom(7, 100, Infinity);

test('reads an array as JSON.parse does, however it is spaced and chunked', () =>
  forAll(fc.tuple(spelled, chunks), 150, async ([text, chunk]) => {
    expect(await rowsOf(text, { format: 'json', chunk })).toEqual(JSON.parse(text));
  }));

test('accepts an array with one changed character only if JSON.parse does', () => {
  const text = '[{"a":1},\n{"a":[true,-1.5e3],"b":"x \\"y\\""} , {"a":{"b":null}},{}]';
  const edits = fc.tuple(fc.integer({ min: 1, max: text.length - 1 }), fc.constantFrom('', ...' \n,:"\\{}[]1'), chunks);
  return forAll(edits, 300, async ([at, put, chunk]) => {
    const changed = text.slice(0, at) + put + text.slice(at + 1);
    const expected = await (async () => JSON.parse(changed))().catch(() => 'BAD_JSON');
    expect(await rowsOf(changed, { format: 'json', chunk }).catch(({ code }) => code)).toEqual(expected);
  });
});

test.each([
  ['on one line', '[{"id":1},{"id":2},{"id":2}]', 1, 1],
  ['on lines of their own', '[\n{"id":1},\n{"id":2},\n\n{"id":2}\n]', 3, 5],
  ['over several lines', '[{\n"id":1\n},{"id":3},{\n"id":2},\n{"id":4},{"id":2}]', 3, 5],
])('names the lines of duplicates %s', async (_, text, first, second) => {
  for (const chunk of [1, Infinity]) {
    for (const sorted of [false, true]) {
      const before = readRows(
        chunked(sorted ? text.replace(/[34]/g, (id) => (id === '3' ? '1.5' : '2')) : text, [chunk]),
        { format: 'json' },
      );
      const error = await diff({ key: 'id', before, after: [], sorted })
        .toArray()
        .catch((thrown) => thrown);
      expect(error).toMatchObject({
        code: 'DUPLICATE_KEY',
        line: second,
        message: expect.stringMatching(`lines? ${first}`),
      });
    }
  }
});

test.each([
  ['a missing comma', '[{},\n{"a":1,\n"b":2\n"c":3}]', 'BAD_JSON', 4],
  ['an item that is no object', '[{},\n{},\n7,\n{}]', 'BAD_JSON', 3],
  ['bad UTF-8', Buffer.from('[{},{},\n{\n"a":"\xff"}]', 'latin1'), 'BAD_ENCODING', 3],
  ['too deep a row', `[{},\n{"a":${'['.repeat(501)}${']'.repeat(501)}}]`, 'OVER_LIMIT', 2],
])('names the line of %s', async (_, content, code, line) => {
  for (const chunk of [3, Infinity]) {
    await expect(rowsOf(content, { format: 'json', chunk })).rejects.toMatchObject({ code, line });
  }
});

test.each([
  [',', 1],
  [',\n', 301],
  [',\n\n', 601],
])('keeps count of lines through equal stretches of sorted arrays that are joined by %j', async (joint, line) => {
  const ids = Array.from({ length: 300 }, (_, id) => id);
  const side = (last) =>
    readRows(chunked(`[${[...ids, last].map((id) => `{"id":${id}}`).join(joint)}]`), { format: 'json' });
  const changes = diff({ key: 'id', sorted: true, before: side(300), after: side(5) });
  await expect(changes.toArray()).rejects.toMatchObject({ code: 'NOT_SORTED', side: 'after', line });
});
