import { badOption } from '../../errors.js';
import { splitEscaped, unescapeName } from '../../keys/spec.js';
import { isPlainObject } from '../../values/fields.js';

/** Output columns by name, each with its source; or a list of `source` and `name=source`. */
export type Select = Readonly<Record<string, string>> | readonly string[];

/** `source` is `before.column`, `after.column` or a column of the flat row. */
export interface Selected {
  name?: string;
  source: string;
}

export function parseSelect(select: Select): Selected[] {
  const entries: unknown[][] = Array.isArray(select)
    ? select.map((item) => (typeof item === 'string' ? splitEscaped(item, '=').map(unescapeName) : []))
    : Object.entries(isPlainObject(select) ? select : {});
  const isSound = (entry: unknown[]) =>
    (entry.length === 1 || entry.length === 2) && entry.every((part) => part && typeof part === 'string');
  if (entries.length === 0 || !entries.every(isSound)) {
    throw badOption('"select" must name columns, as in ["id", "old_price=before.price", "after.price"].');
  }
  return (entries as string[][]).map(([first, second]) =>
    second === undefined ? { source: first } : { name: first, source: second },
  );
}

/** The side that a source names, if any, and its column there. */
export function splitSource(source: string): { side?: number; column: string } {
  const [, side, column] = /^(before|after)\.(.+)$/s.exec(source) ?? [];
  return side ? { side: side === 'before' ? 0 : 1, column } : { column: source };
}
