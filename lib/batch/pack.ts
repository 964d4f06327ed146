import type { Fields } from '../values/fields.js';
import { isPlainJson } from '../values/json.js';
import { annotate, type Note, revive } from '../values/notes.js';

/** Stores rows that hold more than plain data. `decode` gets back what `encode` returned, bytes as a Buffer. */
export interface Codec<Stored extends string | Uint8Array = string | Uint8Array> {
  encode(row: never): Stored;
  decode(stored: Stored): object;
}

/** A row as one line of text, from which `unpack` makes an equal row. */
export function pack(row: object, codec?: Codec): string {
  if (codec) return pack({ stored: codec.encode(row as never) });
  if (!Array.isArray(row) && isPlainJson(row)) return JSON.stringify(row);
  const notes: Note[] = [];
  return JSON.stringify([annotate(row, notes), notes]);
}

export function unpack(text: string, codec?: Codec): Fields {
  const parsed = JSON.parse(text);
  const row = Array.isArray(parsed) ? revive(parsed[0], parsed[1]) : parsed;
  return codec ? (codec.decode(row.stored) as Fields) : row;
}
