import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { typeErrors } from '../support/script.js';

test('row types flow from the inputs to each port', () => {
  const files = ['generics.ts', 'port-generics.ts'].map((name) => [name, readFileSync(new URL(name, import.meta.url))]);
  expect(typeErrors(Object.fromEntries(files))).toBe('');
});
