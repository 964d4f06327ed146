import type { Cell } from '../../db/column.js';
import { tablePlace } from '../../db/find-table.js';
import { speller } from '../../db/values/fit.js';
import type { ChangeSet } from '../../db/write/change-set.js';
import type { Target } from '../../db/write/target.js';
import { RowdiffError } from '../../errors.js';
import { Scope } from '../../scope.js';
import { getField } from '../../values/fields.js';
import { compareInputs, emptyStats } from '../comparing.js';
import { Engine } from '../engine.js';
import type { Settings } from '../options/settings.js';
import { type Pairing, plainSpelling } from './pairing.js';

/** Compares the table with the source, and adds what differs to `changes`. Returns the number of the source's rows. */
export async function findChanges(
  target: Target,
  pairing: Pairing,
  settings: Settings,
  changes: ChangeSet,
  outer: Scope,
): Promise<number> {
  const { keys, values, unused } = target.mapping;
  const { spelling } = pairing;
  const hasColumns = pairing.opened[1].names.length > keys.length;
  const scope = new Scope(outer.meter);
  outer.defer(() => scope.close());
  // A source of nothing but a key, or of no rows, has no columns for options to name.
  const named = hasColumns
    ? { ignore: [...settings.ignore, ...unused] }
    : { ignore: [], compare: undefined, tolerances: new Map() };
  const spellings = () => [plainSpelling(spelling), spelling];
  const own = { ...settings, ...named, types: new Map(), spellings, dropsIdentical: true };
  const engine = new Engine(pairing.opened, own, [], scope);
  const [table, source] = engine.sides;
  const fields = new Map(
    values.map(({ source, column }, index) => [source, { column, index: keys.length + index, spell: speller(column) }]),
  );
  const found = emptyStats();
  await engine.start();
  await compareInputs(engine, found, {
    added: (_, row) => row && changes.takes('added') && changes.add('added', pairing.cellsOf(source, row)),
    removed: (row) => row && changes.takes('removed') && changes.add('removed', pairing.storedKey(table, row)),
    // The engine knows nothing of rounding, floats or JSON. What it finds is compared again, as the column holds it.
    changed(before, after, _, columns) {
      if (!before || !after) return;
      const cells = pairing.cellsOf(source, after);
      const stored = table.decode(before);
      const differing = columns().flatMap((name) => {
        const { column, index, spell } = fields.get(name) as NonNullable<ReturnType<typeof fields.get>>;
        const pair = { before: getField(stored, name) as Cell, after: cells[index] };
        return spell(pair.before) === spell(pair.after) ? [] : [[column.name, pair] as const];
      });
      if (differing.length === 0) changes.stats.identical++;
      else if (changes.takes('changed')) {
        cells.splice(0, keys.length, ...pairing.storedKey(table, before));
        const names = differing.map(([name]) => name);
        changes.add('changed', cells, names, () => Object.fromEntries(differing));
      }
    },
  });
  await scope.close();
  changes.stats.identical += found.identical;
  if (found.removed + found.changed + found.identical !== pairing.tableRows()) {
    const problem =
      'some of its rows share a key, or are blank. Nothing was written. Delete those rows, or add a column to the key.';
    throw new RowdiffError('DUPLICATE_KEY', problem, { file: tablePlace(target.settings.table) });
  }
  return found.added + found.changed + found.identical;
}
