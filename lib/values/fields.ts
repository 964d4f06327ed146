/** A row as an object, by column name. */
export type Fields = Record<string, unknown>;

export function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null;
}

export function isPlainObject(value: unknown): value is Fields {
  if (!isObject(value)) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Never finds what every object inherits, so "constructor" is an ordinary column name. */
export function getField(row: unknown, name: string): unknown {
  if (!isObject(row)) return undefined;
  const value = row[name];
  return (typeof value === 'function' || name === '__proto__') && !Object.hasOwn(row, name) ? undefined : value;
}

export function getPath(row: unknown, path: readonly string[]): unknown {
  let value = row;
  for (let step = 0; step < path.length; step++) value = getField(value, path[step]);
  return value;
}

/** Like assignment, but "__proto__" is an ordinary column name. */
export function setField(row: object, name: string, value: unknown): void {
  if (name !== '__proto__') (row as Fields)[name] = value;
  else Object.defineProperty(row, name, { value, writable: true, enumerable: true, configurable: true });
}

/** Returns the column names of rows. Rows in a series with the same names get the same array. */
export class NameCache {
  names: readonly string[] = [];

  of(row: object): readonly string[] {
    const { names } = this;
    let count = 0;
    for (const name in row) {
      if (name !== names[count++]) return this.#change(row);
    }
    return count === names.length ? names : this.#change(row);
  }

  #change(row: object): readonly string[] {
    this.names = Object.keys(row);
    return this.names;
  }
}
