import { expect, test } from 'vitest';
import { failure, rowsOf } from './support.js';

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
