import { toText } from '../../values/json.js';
import { type ColumnType, type Fit, integerRange, Misfit } from '../column.js';
import { ROUND_CURE } from '../values/fit-number.js';

/** A modifier counts four bytes of header, but for times. Without one it is -1. */
const textLength = (modifier: number) => (modifier < 0 ? undefined : modifier - 4);
const timeScale = (modifier: number) => (modifier < 0 ? 6 : modifier);

function numeric(modifier: number): ColumnType {
  if (modifier < 0) return { kind: 'decimal' };
  // The scale is the low eleven bits, with a sign.
  const scale = ((modifier - 4) << 21) >> 21;
  return { kind: 'decimal', scale, wholeDigits: ((modifier - 4) >> 16) - scale };
}

/** For types that hold times which only the server reads. It rounds them to microseconds. */
export const fitMicroseconds: Fit = (value, _type, _reading, round) => {
  const text = toText(value);
  if (round || !/:\d+\.\d{6}0*[1-9]|\.\d{6}0*[1-9]\d* *s/i.test(text)) return text;
  throw new Misfit(`its seconds have more than 6 decimal places. ${ROUND_CURE}`);
};
const holdsTimes = (): ColumnType => ({ kind: 'other', fit: fitMicroseconds });

const TYPES_BY_OID: Record<number, (modifier: number) => ColumnType> = {
  16: () => ({ kind: 'boolean' }),
  17: () => ({ kind: 'binary' }),
  20: () => ({ kind: 'integer', range: integerRange(64) }),
  21: () => ({ kind: 'integer', range: integerRange(16) }),
  23: () => ({ kind: 'integer', range: integerRange(32) }),
  25: () => ({ kind: 'text' }),
  114: () => ({ kind: 'json' }),
  700: () => ({ kind: 'float' }),
  701: () => ({ kind: 'double' }),
  1042: (modifier) => ({ kind: 'padded', length: textLength(modifier) }),
  1043: (modifier) => ({ kind: 'text', length: textLength(modifier) }),
  1082: () => ({ kind: 'date' }),
  1083: (modifier) => ({ kind: 'time', scale: timeScale(modifier) }),
  1114: (modifier) => ({ kind: 'timestamp', scale: timeScale(modifier) }),
  1184: (modifier) => ({ kind: 'timestamp', scale: timeScale(modifier) }),
  1186: holdsTimes,
  1266: holdsTimes,
  1700: numeric,
  2950: () => ({ kind: 'uuid' }),
  3802: () => ({ kind: 'json' }),
  3908: holdsTimes,
  3910: holdsTimes,
};

export function columnType(oid: number, modifier: number): ColumnType {
  return TYPES_BY_OID[oid]?.(modifier) ?? { kind: 'other' };
}
