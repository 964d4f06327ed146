// What diff and sort mean, written for plainness and with none of the product's code.
// A side is { rows, typed, columns }. Values are strings, small numbers, booleans and null.

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const RANKS = ['boolean', 'number', 'string'];

function readAs(type, value, emptyIsNull) {
  if (value === null || value === undefined) return null;
  if (value === '') return emptyIsNull || type === 'number' ? null : '';
  if (type === undefined) return value;
  const text = String(value);
  if (type === 'number' && NUMBER.test(text.trim())) return Number(text);
  if (type === 'boolean' && /^(true|t|yes|y|1)$/i.test(text)) return true;
  if (type === 'boolean' && /^(false|f|no|n|0)$/i.test(text)) return false;
  return text;
}

const typeOf = (value) => (['number', 'boolean'].includes(typeof value) ? typeof value : 'text');
const hasUntyped = (sides) => sides.some(({ typed }) => !typed);

function compareValues(a, b) {
  if (typeof a !== typeof b) return RANKS.indexOf(typeof a) - RANKS.indexOf(typeof b);
  return typeof a === 'string' ? Buffer.compare(Buffer.from(a), Buffer.from(b)) : a - b;
}

/** How rows of these sides compare under a key, which is a list of objects. */
export function keyOrder(key, sides) {
  const parts = key.map((part) => {
    const values = sides.filter(({ typed }) => typed).flatMap(({ rows }) => rows.map((row) => row[part.name]));
    const type = part.type ?? (hasUntyped(sides) ? typeOf(values.find((value) => value != null)) : undefined);
    const read = (row) => {
      const value = readAs(type, row[part.name], hasUntyped(sides));
      return part.caseSensitive === false && typeof value === 'string' ? value.toLowerCase() : value;
    };
    return { ...part, read };
  });
  return {
    hasNull: (row) => parts.some(({ read }) => read(row) === null),
    compare(left, right) {
      for (const { read, order, nulls } of parts) {
        const [a, b] = [read(left), read(right)];
        const result =
          a === null || b === null
            ? ((b === null) - (a === null)) * (nulls === 'last' ? -1 : 1)
            : compareValues(a, b) * (order === 'desc' ? -1 : 1);
        if (result !== 0) return result;
      }
      return 0;
    },
  };
}

/** Lists of items with equal keys, in key order. */
function grouped(items, compare) {
  const groups = [];
  for (const item of items.toSorted(compare)) {
    if (groups.length > 0 && compare(groups.at(-1)[0], item) === 0) groups.at(-1).push(item);
    else groups.push([item]);
  }
  return groups;
}

function thinned(group, duplicates) {
  if (duplicates === 'error' && group.length > 1) throw Object.assign(new Error(), { code: 'DUPLICATE_KEY' });
  return duplicates === 'first' ? group.slice(0, 1) : duplicates === 'last' ? group.slice(-1) : group;
}

export function naiveSort(sides, { key, duplicates }) {
  const { compare } = keyOrder(key, sides);
  return sides
    .flatMap(({ rows }) => grouped(rows, compare).flatMap((group) => thinned(group, duplicates)))
    .sort(compare);
}

function isEqual(name, pair, sides, options) {
  const typedValue = pair[sides.findIndex(({ typed }) => typed)]?.[name];
  const tolerance = options.tolerance?.[name];
  const type = options.type?.[name] ?? (tolerance ? 'number' : hasUntyped(sides) ? typeOf(typedValue) : undefined);
  const [a, b] = pair.map((row) => readAs(type, row[name], hasUntyped(sides)));
  return a === b || (typeof a === 'number' && typeof b === 'number' && Math.abs(a - b) <= tolerance);
}

export function naiveDiff(sides, options) {
  const { key, duplicates = 'error', equalNull = true, include = ['added', 'removed', 'changed'] } = options;
  const order = keyOrder(key, sides);
  const [before, after] = sides.map(({ columns }) => columns);
  const wanted = [...new Set([...before, ...after])]
    .filter((name) => !options.ignore?.includes(name))
    .filter((name) => options.compare?.includes(name) ?? true);
  const missingFrom = (columns) =>
    before.length > 0 && after.length > 0 ? wanted.filter((name) => !columns.includes(name)) : [];
  const [onlyBefore, onlyAfter] = [missingFrom(after), missingFrom(before)];
  const skipped = [...key.map(({ name }) => name), ...(options.sharedColumns ? [...onlyBefore, ...onlyAfter] : [])];
  const compared = wanted.filter((name) => !skipped.includes(name));
  const oneSided = options.sharedColumns ? { onlyBefore: [], onlyAfter: [] } : { onlyBefore, onlyAfter };
  const stats = { added: 0, removed: 0, changed: 0, identical: 0, columns: {}, ...oneSided };
  const changes = [];

  function note(before, after, occurrence) {
    const columns = before && after ? compared.filter((name) => !isEqual(name, [before, after], sides, options)) : [];
    const type = !before ? 'added' : !after ? 'removed' : columns.length > 0 ? 'changed' : 'identical';
    stats[type]++;
    for (const name of columns) stats.columns[name] = (stats.columns[name] ?? 0) + 1;
    if (!include.includes(type)) return;
    changes.push({
      type,
      key: Object.fromEntries(key.map(({ name }) => [name, (before ?? after)[name] ?? null])),
      occurrence: duplicates === 'pair' ? occurrence : undefined,
      before,
      after,
      columns: type === 'changed' ? columns.sort() : undefined,
    });
  }

  const items = sides.flatMap(({ rows }, side) => rows.map((row) => ({ row, side })));
  for (const group of grouped(items, (a, b) => order.compare(a.row, b.row))) {
    const [olds, news] = [0, 1].map((side) => group.filter((item) => item.side === side).map(({ row }) => row));
    if (!equalNull && order.hasNull(group[0].row)) {
      for (const row of olds) note(row, undefined, 1);
      for (const row of news) note(undefined, row, 1);
      continue;
    }
    const [left, right] = [thinned(olds, duplicates), thinned(news, duplicates)];
    for (let at = 0; at < Math.max(left.length, right.length); at++) note(left[at], right[at], at + 1);
  }
  return { changes, stats };
}
