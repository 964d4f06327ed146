import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { typeErrors } from '../support/script.js';

test('row types flow through the transform and to each port', () => {
  expect(typeErrors({ 'generics.ts': readFileSync(new URL('generics.ts', import.meta.url)) })).toBe('');
});
