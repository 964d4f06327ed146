import type { Cell } from '../../db/column.js';
import { tablePlace } from '../../db/find-table.js';
import { dialectOf } from '../../db/url.js';
import { speller } from '../../db/values/fit.js';
import { applyChanges } from '../../db/write/apply.js';
import { ChangeSet, type SyncStats } from '../../db/write/change-set.js';
import type { WriteSettings } from '../../db/write/options.js';
import { Target } from '../../db/write/target.js';
import { locate, RowdiffError } from '../../errors.js';
import { takeCensus } from '../../formats/census.js';
import type { KeySpec } from '../../keys/spec.js';
import { Scope } from '../../scope.js';
import { getField } from '../../values/fields.js';
import { compareInputs, emptyStats } from '../comparing.js';
import { Engine } from '../engine.js';
import type { Opened } from '../plan.js';
import type { Settings } from '../settings.js';
import { type Pairing, plainSpelling } from './pairing.js';
import { surveySource } from './readings.js';
import { pairsAsText, textPairing } from './text-pairing.js';
import { valuePairing } from './value-pairing.js';

const USUAL_LIMIT = { amount: 50, isPercent: true };

/** Makes a table equal to an open source. `settingsFor` gives the engine's settings, once the key is known. */
export async function syncTable(
  given: Opened,
  write: WriteSettings,
  settingsFor: (key?: KeySpec) => Settings,
  stats: SyncStats,
  outer: Scope,
): Promise<void> {
  const source = await readAhead(given, write, settingsFor(), outer);
  await Target.use(write, source.names, outer, async (target, scope) => {
    const { mapping } = target;
    const settings = settingsFor(
      mapping.keys.map(({ source, ignoreCase }) => ({ name: source, caseSensitive: !ignoreCase })),
    );
    const readings = await surveySource(source, mapping, settings);
    const pair = (await pairsAsText(target, source, settings)) ? textPairing : valuePairing;
    const pairing = await pair(target, source, readings, settings, scope);
    const changes = new ChangeSet(mapping, write, stats, scope);
    const sourceRows = await findChanges(target, pairing, settings, changes, scope);
    if (sourceRows === 0 && !write.maxDeletes) {
      const cure = 'To empty the table on purpose, set "maxDeletes" (--max-deletes) to 100%.';
      throw new RowdiffError(
        'TOO_MANY_DELETES',
        `the source is empty, as a failed export may be. Nothing was written. ${cure}`,
        source.place,
      );
    }
    changes.checkDeletes(write.maxDeletes ?? USUAL_LIMIT, pairing.tableRows());
    outer.meter.begin('writing');
    await applyChanges(target, changes, true);
  });
}

/**
 * Which columns are written must be known before the table is read, and objects show theirs only by their end.
 * And a source that is still reading an SQLite file would keep another sync, which this one waits for, from its commit.
 */
async function readAhead(source: Opened, { target }: WriteSettings, settings: Settings, scope: Scope): Promise<Opened> {
  const { input, place } = source;
  const mayHoldLock = input.types !== undefined && dialectOf(target) === 'sqlite';
  if (input.columns && !mayHoldLock) return source;
  const census = await takeCensus(input, settings, scope).catch((error) => Promise.reject(locate(error, place)));
  const names = input.columns ?? [...census.keys()];
  return { ...source, input: { ...input, columns: names }, names };
}

/** Returns the number of the source's rows. */
async function findChanges(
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
  const engine = new Engine(
    pairing.opened,
    {
      ...settings,
      // A source of nothing but a key, or of no rows, has no columns for options to name.
      ...(hasColumns
        ? { ignore: [...settings.ignore, ...unused] }
        : { ignore: [], compare: undefined, tolerances: new Map() }),
      types: new Map(),
      spellings: () => [plainSpelling(spelling), spelling],
      dropsIdentical: true,
    },
    [],
    scope,
  );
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
        changes.add(
          'changed',
          cells,
          differing.map(([name]) => name),
          () => Object.fromEntries(differing),
        );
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
