import * as cell from './cells.js';

const id = (_random, index) => `C${cell.pad(index, 9)}`;

const values = {
  name: cell.name,
  email: cell.email,
  city: cell.city,
  status: cell.status,
  amount: cell.amount,
  quantity: cell.quantity,
  updated_at: cell.timestamp,
  note: cell.note,
};

const wideValues = Object.fromEntries(
  Array.from({ length: 199 }, (_, column) => [`c${column + 1}`, [cell.quantity, cell.word, cell.amount][column % 3]]),
);

/** The standard pair. Every other shape lists only how it differs. */
export const standard = {
  /** Makers by column name, called as `(random, index, total)`. Keys must ascend with `index`, as text. */
  columns: { id, ...values },
  key: ['id'],
  /** Columns that differ on every row, and that a diff is told to ignore. */
  ignore: [],
  /** Rows a side, relative to the size of the run. It keeps files of long rows near the standard size. */
  scale: 1,
  /** Percent of the rows that change. Another 1% are added and 1% removed. */
  changed: 3,
  /** Replaces those percentages with a function from a row's index to its kind of change. */
  typeOf: undefined,
  /** How the after side is written. */
  reverseAfter: false,
  quoteAfter: false,
};

export const shapes = {
  standard,
  'all-changed': { changed: 99 },
  reordered: { reverseAfter: true },
  requoted: { quoteAfter: true },
  'ignored-column': { ignore: ['updated_at'] },
  wide: { columns: { id, ...wideValues }, scale: 0.08 },
  'long-text': { columns: { id, ...values, note: cell.paragraphs }, scale: 0.1 },
  cjk: { columns: { id, ...values, name: cell.cjk(2), email: cell.cjk(3), status: cell.cjk(1), note: cell.cjk(2) } },
  'uuid-key': { columns: { id: cell.uuid, ...values } },
  'composite-key': {
    columns: {
      store: (_random, index) => `S${cell.pad(Math.floor(index / 50_000), 4)}`,
      receipt: (_random, index) => cell.pad(Math.floor(index / 5) % 10_000, 4),
      line: (_random, index) => String(1 + (index % 5)),
      ...values,
    },
    key: ['store', 'receipt', 'line'],
  },
  'prefixed-key': {
    columns: { id: (random, index) => `urn:example:warehouse:europe:customers:${id(random, index)}`, ...values },
  },
  'key-last': { columns: { ...values, id } },
  // Short, sparse rows, a fifth of them changed, whose key is in order only when read as a number and a date.
  ledger: {
    columns: {
      quantity: cell.quantity,
      account: (_random, index) => String(1 + Math.floor(index / 7)),
      day: (_random, index) => `2026-03-${cell.pad(1 + (index % 7) * 4, 2)}`,
      amount: cell.amount,
      tag: (random) => (random.below(3) === 0 ? cell.word(random) : null),
    },
    key: ['account', 'day'],
    changed: 20,
  },
  // Every row of before has the same key, and after is one row with that key.
  'one-key': {
    columns: { id: (random) => id(random, 0), ...values },
    scale: 2.5,
    typeOf: (index) => (index === 0 ? 'identical' : 'removed'),
  },
};
