// rowdiff's jobs in SQL. Throughout, `a` is the first input and `b` the second. Generated keys are never null.

import { copy, duckdb, literal, scan } from './duckdb.js';

const differs = (name) => `a.${name} IS DISTINCT FROM b.${name}`;
const missing = (side, { key }) => `${side}.${key[0]} IS NULL`;
const sameKey = ({ key }) => key.map((name) => `a.${name} = b.${name}`).join(' AND ');
const struct = (names, value) => `{${names.map((name) => `${name}: ${value(name)}`)}}`;

/** One row of each side, with its members in the order of the file. */
function samples(dataset) {
  const [row] = dataset.rows('before');
  const before = dataset.toObject(row);
  return [before, dataset.shape.reverseAfter ? Object.fromEntries(Object.entries(before).reverse()) : before];
}

function fullJoin(dataset, inputs, reading) {
  const [a, b] = samples(dataset).map((sample, side) => scan(inputs[side], sample, reading));
  return `${a} a FULL JOIN ${b} b ON ${sameKey(dataset)}`;
}

const anyDiffers = (dataset) => dataset.compared.map(differs).join(' OR ');

/** `otherwise` is for the rows that both sides have. */
const byPresence = (dataset, added, removed, otherwise) =>
  `CASE WHEN ${missing('a', dataset)} THEN ${added} WHEN ${missing('b', dataset)} THEN ${removed} ELSE ${otherwise} END`;

const changeType = (dataset) => byPresence(dataset, ...['added', 'removed', 'changed'].map(literal));

const flatRow = (dataset) =>
  dataset.columns.map((name) => `if(${missing('b', dataset)}, a.${name}, b.${name}) AS ${name}`);

function event(dataset) {
  const row = (side) => `if(${missing(side, dataset)}, NULL, ${struct(dataset.columns, (name) => `${side}.${name}`)})`;
  const names = `[${dataset.compared.map((name) => `if(${differs(name)}, ${literal(name)}, NULL)`)}]`;
  return [
    `${changeType(dataset)} AS type`,
    `${struct(dataset.key, (name) => `coalesce(b.${name}, a.${name})`)} AS key`,
    `${row('a')} AS before`,
    `${row('b')} AS after`,
    `${byPresence(dataset, 'NULL', 'NULL', `list_filter(${names}, lambda name: name IS NOT NULL)`)} AS columns`,
  ];
}

export function duckdbDiff({ dataset, inputs, output }, megabytes) {
  const select = output.endsWith('.ndjson')
    ? event(dataset)
    : [`${changeType(dataset)} AS _change`, ...flatRow(dataset)];
  const where = `${missing('a', dataset)} OR ${missing('b', dataset)} OR ${anyDiffers(dataset)}`;
  const from = fullJoin(dataset, inputs, { smallBuffers: megabytes !== undefined });
  return duckdb([copy(`SELECT ${select} FROM ${from} WHERE ${where}`, output)], megabytes);
}

export function duckdbFlag({ dataset, inputs, output }, { column, codes }) {
  const matched = `if(${anyDiffers(dataset)}, ${codes.changed}, ${codes.identical})`;
  const code = byPresence(dataset, codes.added, codes.removed, matched);
  return duckdb([copy(`SELECT ${flatRow(dataset)}, ${code} AS ${column} FROM ${fullJoin(dataset, inputs)}`, output)]);
}

export function duckdbIntersect({ dataset, inputs }, [both, onlyA, onlyB]) {
  const { columns, key, compared } = dataset;
  const renamed = (names) => names.map((name) => `${name}1`);
  const [inA, inB] = [key[0], `${key[0]}1`].map((name) => `${name} IS NOT NULL`);
  const all = ['a.*', ...columns.map((name) => `b.${name} AS ${name}1`)];
  return duckdb([
    `CREATE TEMP TABLE joined AS SELECT ${all} FROM ${fullJoin(dataset, inputs)}`,
    copy(`SELECT ${columns}, ${renamed(compared)} FROM joined WHERE ${inA} AND ${inB}`, both),
    copy(`SELECT ${columns} FROM joined WHERE NOT ${inB}`, onlyA),
    copy(`SELECT ${columns.map((name) => `${name}1 AS ${name}`)} FROM joined WHERE NOT ${inA}`, onlyB),
  ]);
}

/** Unlike rowdiff, it does not check that the changes fit. */
export function duckdbApply({ dataset, inputs: [before, changes], output }) {
  const [sample] = samples(dataset);
  const kept = `SELECT a.* FROM ${scan(before, sample)} a ANTI JOIN changes b ON ${sameKey(dataset)}`;
  const written = `SELECT ${dataset.columns} FROM changes WHERE _change <> 'removed'`;
  return duckdb([
    `CREATE TEMP TABLE changes AS FROM ${scan(changes, { _change: '', ...sample })}`,
    copy(`${kept} UNION ALL ${written}`, output),
  ]);
}
