import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/script.js';

const LAYERS = ['values', 'batch', 'keys', 'spill', 'formats', 'db', 'sort', 'merge', 'engine', 'streams', 'report'];
const FILES = readdirSync(join(ROOT, 'lib'), { recursive: true })
  .filter((name) => name.endsWith('.ts'))
  .map((name) => join('lib', name));

/** Files straight under lib/ are the lowest layer, and all that is outside lib/ is above the highest. */
function rank(file) {
  const [top, layer, ...rest] = file.split(sep);
  if (top !== 'lib') return Number.POSITIVE_INFINITY;
  return rest.length === 0 ? 0 : LAYERS.indexOf(layer) + 1 || Number.NaN;
}

function importsOf(file) {
  const matches = readFileSync(join(ROOT, file), 'utf8').matchAll(/(?:from|import)[ (]'(\.[^']*)'/g);
  return [...matches].map(([, target]) => join(dirname(file), target));
}

test('each file under lib/ is in a layer, and imports from none above its own', () => {
  const edges = FILES.flatMap((file) => importsOf(file).map((target) => [file, target]));
  expect(edges).toContainEqual([join('lib/streams/hub.ts'), join('lib/scope.js')]);
  expect(edges.filter(([file, target]) => !(rank(target) <= rank(file)))).toEqual([]);
});
