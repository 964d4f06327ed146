import { expect, test } from 'vitest';
import { rowsOf } from './support.js';

test.each([
  ['end at LF or CRLF, and are not split', '\ufeffa,b\r\n\nc\u2028d\ne', ['a,b', null, 'c\u2028d', 'e']],
  ['end at CR where there is no LF', 'a\rb\r', ['a', 'b']],
  ['keep a CR where there is an LF', 'a\rb\n', ['a\rb']],
])('lines %s', async (_, text, lines) => {
  expect(await rowsOf(text, { format: 'lines', chunk: 1 })).toEqual(lines.map((line) => ({ line })));
});

test('names the line that is not UTF-8', async () => {
  const rows = rowsOf(Buffer.from('a\n\nb\n\xff\n', 'latin1'), { format: 'lines', chunk: 2 });
  await expect(rows).rejects.toMatchObject({ code: 'BAD_ENCODING', line: 4 });
});
