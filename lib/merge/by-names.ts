const REMEMBERED = 256;

/** Remembers what `make` returns for the columns of a pair of rows. Asking with the same two arrays again is free. */
export function byNames<T>(make: (left: readonly string[], right: readonly string[]) => T): typeof make {
  const made = new Map<string, T>();
  let lastLeft: readonly string[] | undefined;
  let lastRight: readonly string[] | undefined;
  let last: T;
  return (left, right) => {
    if (left === lastLeft && right === lastRight) return last;
    const id = JSON.stringify([left, right]);
    last = made.get(id) ?? make(left, right);
    if (made.size === REMEMBERED) made.clear();
    made.set(id, last);
    lastLeft = left;
    lastRight = right;
    return last;
  };
}
