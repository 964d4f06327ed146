import fc from 'fast-check';
import { expect } from 'vitest';
import { parseKey } from '../../lib/keys/spec.ts';
import { textOf } from '../support/property.js';
import { fuzz } from './fuzz.js';

const PIECES = [...'ab,;:=$\\ .é😀"\n', 'desc', '__proto__'];
const name = textOf(PIECES, 4).filter((text) => text !== '' && text === text.trim());
const part = fc.record({
  names: fc.oneof(
    name.map((each) => [each, each]),
    fc.tuple(name, name),
  ),
  type: fc.constantFrom(undefined, 'text', 'number', 'boolean', 'date', 'timestamp'),
  descending: fc.boolean(),
  nullsLast: fc.boolean(),
  ignoreCase: fc.boolean(),
});

function spell({ names, type, descending, nullsLast, ignoreCase }, space, sigil) {
  const escaped = [...new Set(names)].map((each) => each.replace(/[\\,;:=$]/g, '\\$&'));
  const columns = sigil ? [escaped[0], escaped.at(-1)].map((each) => `$${each}`) : escaped;
  const words = [type, descending && 'DESC', nullsLast && 'nulls-last', ignoreCase && 'ignore-case'];
  return [columns.join(`${space}=${space}`), ...words.filter(Boolean)].join(`${space}:${space}`);
}

fuzz(
  'a key that is spelled out parses back to its parts',
  fc.tuple(
    fc.array(part, { minLength: 1, maxLength: 3 }),
    fc.constantFrom('', ' '),
    fc.constantFrom(',', ';'),
    fc.boolean(),
    fc.boolean(),
  ),
  500,
  ([parts, space, separator, sigil, endsWithSemicolon]) => {
    const text = parts.map((each) => spell(each, space, sigil)).join(separator + space);
    expect(parseKey(endsWithSemicolon ? `${text};` : text)).toEqual(parts);
  },
);

const anyPart = fc.dictionary(
  fc.constantFrom('name', 'path', 'type', 'order', 'nulls', 'caseSensitive'),
  fc.oneof(fc.constantFrom('a', 'desc', 'number', ['a', 'b'], []), fc.jsonValue({ maxDepth: 1 })),
);

fuzz(
  'any other key is parts with names, or a refusal',
  fc.oneof(textOf(PIECES, 8), anyPart, fc.array(anyPart), fc.jsonValue()),
  500,
  (spec) => {
    let parts;
    try {
      parts = parseKey(spec);
    } catch (error) {
      expect(error.code, error.stack).toBe('BAD_OPTION');
      return;
    }
    for (const { names, path } of parts) {
      expect(names).toEqual([expect.stringMatching(/./s), expect.stringMatching(/./s)]);
      expect(path?.length).not.toBe(0);
    }
  },
);
