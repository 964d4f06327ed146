// Generated tables, and the many ways in which one can reach an operator.
import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { readRows } from '../../index.ts';
import { chunkSizes, textOf } from './property.js';
import { chunked } from './rows.js';

export const DELIMITERS = { csv: ',', tsv: '\t' };

// Text is read as numbers too, and the oracle knows no decimal comma or thousands separator.
const awkwardText = textOf(
  ['a', 'B', 'b', '1', ',', '"', '\n', '\r\n', '\t', ' ', 'é', '\uff5e', '😀', '\\', '\x01'],
  4,
).filter((text) => !/[,\s]\d|\d,/.test(text.trim()));
const anyValue = fc.oneof(awkwardText, fc.constantFrom(null, '', 1, '1', 1.5, '1.50', 2, -3, true, 'true', false));

/** `n` and `s` can be keys, `a` and `b` are of any type, and `c` is in some rows of some tables. */
const anyRow = fc.record(
  {
    n: fc.oneof(fc.integer({ min: -3, max: 12 }), fc.constantFrom(null, 0.5, -0.25, 100, 1e21), fc.nat(5000)),
    s: fc.oneof(fc.constantFrom(null, '', 'a', 'A', 'ab', '10', '9'), awkwardText),
    a: anyValue,
    b: anyValue,
    c: fc.constantFrom(null, 'c', 'd'),
  },
  { requiredKeys: ['n', 's', 'a', 'b'], noNullPrototype: true },
);

/** Two lists of rows, most of which they share. */
export const relatedRows = fc
  .array(fc.tuple(anyRow, anyRow, fc.nat(9), fc.nat(3)), { maxLength: 40, size: 'max' })
  .map((items) => [
    items.filter(([, , fate]) => fate !== 0).map(([row]) => row),
    items
      .filter(([, , fate]) => fate !== 1)
      .sort((x, y) => x[3] - y[3])
      .map(([row, { a, b }, fate]) => ({ ...row, ...[{ a }, { b }, { a, b }][fate - 2] })),
  ]);

const keyPart = (name, types) =>
  fc.record({
    name: fc.constant(name),
    type: fc.constantFrom(undefined, ...types),
    order: fc.constantFrom('asc', 'desc'),
    nulls: fc.constantFrom('first', 'last'),
    caseSensitive: fc.constantFrom(true, true, false),
  });

export const anyKey = fc
  .tuple(keyPart('n', ['number', 'text']), keyPart('s', ['text', 'number']))
  .chain((parts) => fc.shuffledSubarray(parts, { minLength: 1 }));

export const anySpelling = fc.record({
  format: fc.constantFrom('csv', 'objects', 'ndjson', 'csv', 'tsv', 'json'),
  columns: fc.constantFrom(['n', 's', 'a', 'b'], ['n', 's', 'a', 'b', 'c'], ['c', 'b', 's', 'a', 'n']),
  route: fc.constantFrom('file', 'reader', 'port'),
  sizes: chunkSizes,
  newline: fc.constantFrom('\n', '\r\n'),
  quotes: fc.constantFrom('needed', 'all', 'fewest'),
  endsLine: fc.boolean(),
  mark: fc.constantFrom('', '', '\ufeff'),
});

/** Two spellings, which half of the time are the same, as the shortcuts need. */
export const spellingPair = fc.oneof(
  anySpelling.map((spelling) => [spelling, spelling]),
  fc.tuple(anySpelling, anySpelling),
);

export const anyResources = fc.record({
  memory: fc.constantFrom(undefined, 600, 5000, 40_000),
  batchSize: fc.constantFrom(undefined, 16, 100, 700),
  highWaterMark: fc.constantFrom(undefined, 1, 7),
  threads: fc.constant(1),
});

/** The rows as they are seen once they have been saved under a spelling: a side, as the oracle takes it. */
export function sideOf(rows, { format, columns }) {
  const typed = !DELIMITERS[format];
  const seen = rows.map((row) =>
    Object.fromEntries(
      typed
        ? columns.filter((name) => name in row).map((name) => [name, row[name]])
        : columns.map((name) => [name, String(row[name] ?? '') || null]),
    ),
  );
  return { rows: seen, typed, columns: typed ? [...new Set(seen.flatMap(Object.keys))] : columns };
}

function spell({ rows, columns }, { format, newline, quotes, endsLine, mark }) {
  const delimiter = DELIMITERS[format];
  const finish = (lines) => mark + lines.join(newline) + (endsLine ? newline : '');
  if (format === 'json') return finish(JSON.stringify(rows, null, 1).split('\n'));
  if (format === 'ndjson') return finish(rows.map((row) => JSON.stringify(row)));
  const special = { all: /^/, needed: /[",\t\r\n]|^ | $/, fewest: /[,\t\r\n]|^[ "]| $/ }[quotes];
  const cell = (text) => (special.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  // A row of nothing but delimiters would be a blank one.
  const line = (cells) => (cells.some(Boolean) ? cells.map(cell) : cells.map(() => '""')).join(delimiter);
  return finish([columns, ...rows.map((row) => columns.map((name) => row[name] ?? ''))].map(line));
}

/** The options that give an operator these sides, on the ports named. `path` makes the path of a scratch file. */
export function inputOptions(ports, sides, spellings, path) {
  const options = { format: {} };
  for (const [index, port] of ports.entries()) {
    const { format, route, sizes } = spellings[index];
    const text = format !== 'objects' && spell(sides[index], spellings[index]);
    if (format === 'objects') {
      options[port] = sides[index].rows;
    } else if (route === 'file') {
      writeFileSync(path(`${port}.${format}`), text);
      options[port] = readRows(path(`${port}.${format}`));
    } else if (route === 'reader') {
      options[port] = readRows(chunked(text, sizes), { format });
    } else {
      options[port] = chunked(text, sizes);
      options.format[port] = format;
    }
  }
  return options;
}
