import { expect, onTestFinished, test } from 'vitest';
import { Timestamp } from '../../../index.ts';
import { HeldRows } from '../../../lib/formats/workbook/held-rows.ts';
import { Scope } from '../../../lib/scope.ts';
import { folder } from '../../support/files.js';
import { openFiles } from '../../support/leaks.js';

test('the rows of a large sheet wait on disk, and come back in order with their types', () => {
  const dir = folder()();
  const scope = new Scope();
  onTestFinished(() => scope.close());
  const held = new HeldRows(dir, scope);
  const day = Timestamp.parse('2024-03-15');
  held.add({ line: 2, values: [7, undefined, day] });
  expect(openFiles(dir)).toEqual([]);
  held.add({ line: 3, values: ['a'.repeat(3_000_000)] });
  held.add({ line: 5, values: [10n ** 20n] });
  expect(openFiles(dir)).toHaveLength(1);

  const [first, second, third] = [...held.take()].flat();
  expect(first).toStrictEqual({ line: 2, values: [7, null, day] });
  expect(second.values[0]).toHaveLength(3_000_000);
  expect(third).toStrictEqual({ line: 5, values: [100000000000000000000n] });
});
