import { isNumeric } from './number.js';
import { isInstant, Timestamp } from './timestamp.js';

/** Values of different kinds are never equal. */
export type Kind = 'null' | 'boolean' | 'number' | 'timestamp' | 'text' | 'binary' | 'nested';

export function kindOf(value: unknown): Kind {
  if (typeof value === 'string') return 'text';
  if (value === null || value === undefined) return 'null';
  if (typeof value === 'boolean') return 'boolean';
  if (isNumeric(value)) return 'number';
  if (isInstant(value)) return 'timestamp';
  return value instanceof Uint8Array ? 'binary' : 'nested';
}

/** How a value that is neither null nor nested is spelled in a text file. */
export function scalarText(value: unknown): string {
  if (value instanceof Date) return String(Timestamp.from(value));
  if (value instanceof Uint8Array) return `\\x${Buffer.from(value).toString('hex')}`;
  return String(value);
}

/** Undoes `scalarText` for bytes. Undefined for any other text. */
export function parseBytes(text: string): Buffer | undefined {
  return text.length % 2 === 0 && /^\\x[\da-f]*$/i.test(text) ? Buffer.from(text.slice(2), 'hex') : undefined;
}
