import { namingOf, type Opened } from '../../engine/plan/open.js';
import { failAt } from '../../errors.js';
import { sampleRows } from '../../formats/sample.js';
import { getField } from '../../values/fields.js';
import { toText } from '../../values/json.js';
import { nameFinder } from '../../values/names.js';

export const KEY_SAMPLE_ROWS = 2000;
const SUGGESTIONS = 4;
/** Combinations are sought only among so many columns from the left, where keys stand. */
const LEADING_COLUMNS = 6;

/** Columns that are filled and unique in the first rows of both inputs, or else one such combination. */
export async function suggestKeys(opened: readonly Opened[]): Promise<string[][]> {
  const naming = namingOf(opened);
  const sides = await Promise.all(
    opened.map(async ({ input, names, place }) => {
      let count = 0;
      const rows = await sampleRows(input, () => ++count === KEY_SAMPLE_ROWS).catch(failAt(place));
      return { rows, names, find: nameFinder(naming, names) };
    }),
  );

  function isUnique(key: string[]): boolean {
    return sides.every(({ rows, names, find }) => {
      const columns = key.map((name) => names[find(name)]);
      const seen = new Set<string>();
      return rows.every((row, index) => {
        const texts = columns.map((name) => toText(getField(row, name) ?? ''));
        return !texts.includes('') && seen.add(JSON.stringify(texts)).size > index;
      });
    });
  }

  const shared = opened[0].names.filter((name) => sides[1].find(name) >= 0);
  const singles: string[][] = [];
  for (const name of shared) if (singles.length < SUGGESTIONS && isUnique([name])) singles.push([name]);
  if (singles.length > 0) return singles;
  const leading = shared.slice(0, LEADING_COLUMNS);
  const twos = leading.flatMap((last, index) => leading.slice(0, index).map((first) => [first, last]));
  const combination = [...twos, leading.slice(0, 3), leading.slice(0, 4)].find(
    (key) => key.length > 1 && key.length < shared.length && isUnique(key),
  );
  return combination ? [combination] : [];
}
