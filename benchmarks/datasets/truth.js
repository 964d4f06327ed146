// The records that a right result holds, in key order. They come from the generator, never from a tool under test.

export const ALL_TYPES = ['added', 'removed', 'changed', 'identical'];

export function* sideRecords(dataset, side) {
  for (const row of dataset.rows(side)) yield dataset.toObject(row);
}

/** Flat rows, removed ones from before and the others from after. With a `column`, it holds the type or its code. */
export function* flatRecords(dataset, { types, column, codes } = {}) {
  for (const { type, before, after } of dataset.changes(types)) {
    const record = dataset.toObject(after ?? before);
    if (column) record[column] = codes ? codes[type] : type;
    yield record;
  }
}

export const flatChanges = (dataset) => flatRecords(dataset, { column: '_change' });

export function* changeEvents(dataset) {
  for (const { type, ...rows } of dataset.changes()) {
    const [before, after] = [rows.before, rows.after].map((row) => row && dataset.toObject(row));
    const key = Object.fromEntries(dataset.key.map((name) => [name, (after ?? before)[name]]));
    const columns = type === 'changed' ? dataset.compared.filter((name) => before[name] !== after[name]) : undefined;
    yield { type, key, before, after, columns };
  }
}

/** Makes one record of two matched rows: the key once, and the other names of b with a 1 after them. */
export function merger(dataset) {
  const renamed = dataset.compared.map((name) => [`${name}1`, dataset.columns.indexOf(name)]);
  return (a, b) => {
    const record = dataset.toObject(a);
    for (const [name, column] of renamed) record[name] = b[column];
    return record;
  };
}
