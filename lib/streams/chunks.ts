import { RowdiffError } from '../errors.js';
import { type Fields, isObject } from '../values/fields.js';

const AS_OBJECTS = 'Give each row as an object with a member for each column.';

/** `textCure` is for text or bytes where a row belongs. */
export function toRow(chunk: unknown, textCure = AS_OBJECTS): Fields {
  if (isObject(chunk) && !Array.isArray(chunk) && !ArrayBuffer.isView(chunk)) return chunk;
  const isText = typeof chunk === 'string' || ArrayBuffer.isView(chunk);
  const kind = isText ? 'text' : chunk === null ? 'null' : Array.isArray(chunk) ? 'an array' : typeof chunk;
  throw new RowdiffError('BAD_ROW', `expected an object, but got ${kind}. ${isText ? textCure : AS_OBJECTS}`);
}

/** A copy, as a writer may reuse its buffer once it has been called back. */
export function toBytes(chunk: unknown): Buffer {
  if (typeof chunk === 'string' || chunk instanceof Uint8Array) return Buffer.from(chunk);
  const cure = 'For rows, leave out "format", or set it for the other inputs only, by their names.';
  throw new RowdiffError('BAD_ROW', `expected text or bytes, as "format" is set. ${cure}`);
}
