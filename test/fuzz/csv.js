// CSV that is mostly sound, and what it means.
import fc from 'fast-check';
import { textOf } from '../support/property.js';

const CELL = /"((?:[^"]|"")*)"(?=,|\r?\n|$)|(?!")((?:(?!\r\n)[^,\n])*)/y;

/** RFC 4180 with literal stray quotes, a cell at a time. It stops at a cell that is badly quoted. */
export function naiveRows(text) {
  const lineAt = (at) => text.slice(0, at).split('\n').length;
  const rows = [];
  for (let at = 0; at < text.length; ) {
    const [start, cells] = [at, []];
    do {
      CELL.lastIndex = at;
      const match = CELL.exec(text);
      if (!match) return [...rows, { code: 'BAD_QUOTE', line: lineAt(at) }];
      cells.push((match[1]?.replaceAll('""', '"') ?? match[2]) || null);
      at += match[0].length;
    } while (text[at++] === ',');
    if (text[at - 1] === '\r') at++;
    rows.push({ cells, line: lineAt(start), end: at, isBlank: /^[,\r\n]*$/.test(text.slice(start, at)) });
  }
  return rows;
}

export function naiveRead(text) {
  const rows = naiveRows(text).filter(({ isBlank }) => !isBlank);
  const bad = rows.find(({ cells }) => cells?.length !== 2);
  if (bad) return { code: bad.code ?? 'RAGGED_ROW', line: bad.line };
  return rows.slice(1).map(({ cells: [a, b] }) => ({ a, b }));
}

export const PIECES = ['x', 'xyz*', '"', '""', ',', '\n', '\r\n', 'é', '\x02'];
const plain = textOf(['x', 'é', 'xyz*'], 3);
export const likelyCell = fc.oneof(
  plain,
  fc.tuple(plain, textOf(['"', 'x'], 3)).map(([start, rest]) => `x${start}${rest}`),
  textOf(PIECES, 5).map((text) => `"${text.replaceAll('"', '""')}"`),
);
export const likelyRow = fc
  .tuple(likelyCell, likelyCell, fc.constantFrom('\n', '\r\n', '\n\n'))
  .map(([a, b, end]) => `${a},${b}${end}`);
export const anyBody = fc.tuple(fc.array(likelyRow), textOf(PIECES, 8)).map(([rows, rest]) => rows.join('') + rest);
