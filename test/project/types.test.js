import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { typeErrors } from '../support/script.js';

test('row types flow from the inputs to the output', () => {
  expect(typeErrors({ 'generics.ts': readFileSync(new URL('generics.ts', import.meta.url)) })).toBe('');
});
