import { dialectOf } from '../../db/url.js';
import { applyChanges } from '../../db/write/apply.js';
import { ChangeSet, type SyncStats } from '../../db/write/change-set.js';
import type { WriteSettings } from '../../db/write/options.js';
import { Target } from '../../db/write/target.js';
import { failAt, RowdiffError } from '../../errors.js';
import { takeCensus } from '../../formats/census.js';
import type { KeySpec } from '../../keys/spec.js';
import type { Scope } from '../../scope.js';
import type { Settings } from '../options/settings.js';
import type { Opened } from '../plan/open.js';
import { findChanges } from './find-changes.js';
import { surveySource } from './readings.js';
import { pairsAsText, textPairing } from './text-pairing.js';
import { valuePairing } from './value-pairing.js';

const USUAL_MAX_DELETES = { amount: 50, isPercent: true };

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
    changes.checkDeletes(write.maxDeletes ?? USUAL_MAX_DELETES, pairing.tableRows());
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
  const census = await takeCensus(input, settings, scope).catch(failAt(place));
  const names = input.columns ?? [...census.keys()];
  return { ...source, input: { ...input, columns: names }, names };
}
