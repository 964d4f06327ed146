import { badFile } from '../../errors.js';
import { equalNumbers } from '../../values/number.js';
import { decimal } from './values.js';

const PRIMITIVE = 0;
const OBJECT = 2;
const ARRAY = 3;
/** By the id of the primitive type. */
const DECIMAL_BYTES: Record<number, number> = { 8: 4, 9: 8, 10: 16 };

/** hyparquet makes a double of each decimal in an encoded VARIANT. Throws if that would change one. */
export function checkVariant(bytes: Buffer): Buffer {
  const starts = [0];
  for (const start of starts) {
    const type = bytes[start] & 3;
    const header = bytes[start] >> 2;
    if (type === PRIMITIVE && DECIMAL_BYTES[header]) {
      checkDecimal(bytes.subarray(start + 2, start + 2 + DECIMAL_BYTES[header]).toReversed(), bytes[start + 1]);
    }
    if (type !== OBJECT && type !== ARRAY) continue;
    const countBytes = header & (type === OBJECT ? 16 : 4) ? 4 : 1;
    const idBytes = type === OBJECT ? ((header >> 2) & 3) + 1 : 0;
    const offsetBytes = (header & 3) + 1;
    const count = bytes.readUIntLE(start + 1, countBytes);
    if (starts.length + count > bytes.length) throw new Error('a VARIANT has more values than bytes');
    const offsets = start + 1 + countBytes + count * idBytes;
    for (let item = 0; item < count; item++) {
      starts.push(offsets + (count + 1) * offsetBytes + bytes.readUIntLE(offsets + item * offsetBytes, offsetBytes));
    }
  }
  return bytes;
}

function checkDecimal(unscaled: Uint8Array, scale: number): void {
  const exact = decimal(unscaled, scale);
  if (equalNumbers(exact, Number(decimal(unscaled, 0)) / 10 ** scale)) return;
  throw badFile(`a VARIANT holds ${exact}, which cannot be read with every digit. Export its column as JSON.`);
}
