import type { FieldPacket } from 'mysql2';
import { type Column, type ColumnKind, type ColumnType, integerRange, Misfit } from '../column.js';

const INTEGER_BITS: Record<string, number> = { tinyint: 8, smallint: 16, mediumint: 24, int: 32, bigint: 64 };

/** Reads a type as information_schema spells it, such as `decimal(10,2) unsigned`. `length` is the most characters. */
export function columnType(type: string, length: number, collation: string | null): ColumnType {
  const [, base, list] = /^(\w+)(?:\((.*)\))?/s.exec(type) as RegExpExecArray;
  const [size, scale] = list?.split(',').map(Number) ?? [];
  if (Object.hasOwn(INTEGER_BITS, base)) {
    const range = integerRange(INTEGER_BITS[base], type.includes('unsigned'));
    return { kind: base === 'tinyint' && size === 1 ? 'boolean' : 'integer', range };
  }
  switch (base) {
    case 'bit':
      return { kind: size === 1 ? 'boolean' : 'integer', range: integerRange(size, true) };
    case 'year':
      return { kind: 'integer', range: [0n, 2155n], settle: checkYear };
    case 'decimal':
      return { kind: 'decimal', scale, wholeDigits: size - scale };
    case 'float':
    case 'double':
      return { kind: base, scale };
    case 'datetime':
    case 'timestamp':
    case 'time':
      return { kind: base === 'time' ? base : 'timestamp', scale: size ?? 0 };
    case 'date':
    case 'json':
    case 'uuid':
    case 'inet6':
      return { kind: base };
    case 'inet4':
      return { kind: 'text', settle: (address) => address.replace(/\b0+(?=\d)/g, '') };
    case 'char':
    case 'varchar':
      return { kind: base === 'char' ? 'padded' : 'text', length: size };
    case 'tinytext':
    case 'text':
    case 'mediumtext':
      return collation?.startsWith('utf8') ? { kind: 'text', settle: sizeChecker(length) } : { kind: 'text', length };
    case 'enum':
    case 'set':
      return { kind: 'text', settle: memberChecker(list, base === 'set') };
    case 'binary':
      return { kind: 'binary', settle: lengthChecker(size) };
    default:
      return { kind: /binary|blob|geom|point|line|polygon/.test(base) ? 'binary' : 'text' };
  }
}

/** The server takes members in any letter case or order, and a number for a place in the list. */
function memberChecker(list: string, isSet: boolean): (text: string) => string {
  const members = [...list.matchAll(/'((?:[^']|'')*)'/g)].map(([, text]) =>
    text.replace(/''|\\\\/g, (pair) => pair[0]),
  );
  return (text) => {
    const given = isSet ? text.split(',').filter(Boolean) : [text];
    if (!given.every((member) => members.includes(member))) throw new Misfit('it is not in the list');
    return members.filter((member) => given.includes(member)).join(',');
  };
}

/** The server takes 24 for 2024. */
function checkYear(year: string): string {
  if (year === '0' || Number(year) > 1900) return year;
  throw new Misfit('it is neither 0 nor from 1901 to 2155');
}

/** The server drops the spaces that do not fit. */
function sizeChecker(bytes: number): (text: string) => string {
  return (text) => {
    if (text.length * 3 > bytes && Buffer.byteLength(text) > bytes)
      throw new Misfit(`it is longer than ${bytes} bytes`);
    return text;
  };
}

/** The server pads shorter values with zeros. */
function lengthChecker(bytes: number): (hex: string) => string {
  return (hex) => {
    if (hex.length !== 2 + bytes * 2) throw new Misfit(`it is not ${bytes} bytes long`);
    return hex;
  };
}

/** By the type codes of the protocol. */
const FIELD_KINDS: [ColumnKind, ...number[]][] = [
  ['decimal', 0, 246],
  ['integer', 1, 2, 3, 8, 9, 13, 16],
  ['float', 4],
  ['double', 5],
  ['timestamp', 7, 12],
  ['date', 10, 14],
  ['time', 11],
  ['json', 245],
];
const TINY = 1;
const BIT = 16;
const CHAR = 254;
const BINARY_CHARSET = 63;
const ENUM_OR_SET = 256 | 2048;

export function fieldColumn(field: FieldPacket): Column {
  return { name: field.name, type: field.columnType === BIT ? 'bit' : '', kind: fieldKind(field) };
}

function fieldKind({ columnType = -1, columnLength, characterSet, flags, ...extended }: FieldPacket): ColumnKind {
  const { extendedFormat, extendedTypeName } = extended as Record<string, unknown>;
  if (extendedFormat === 'json') return 'json';
  if (extendedTypeName === 'uuid') return 'uuid';
  if ((columnType === TINY || columnType === BIT) && columnLength === 1) return 'boolean';
  const [kind] = FIELD_KINDS.find((codes) => codes.includes(columnType)) ?? [];
  if (kind || characterSet === BINARY_CHARSET) return kind ?? 'binary';
  return columnType === CHAR && !(Number(flags) & ENUM_OR_SET) ? 'padded' : 'text';
}
