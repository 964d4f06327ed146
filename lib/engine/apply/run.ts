import type { Codec } from '../../batch/pack.js';
import { failAt } from '../../errors.js';
import { ruleOf } from '../../merge/columns.js';
import type { Scope } from '../../scope.js';
import { Engine } from '../engine.js';
import type { Settings } from '../options/settings.js';
import type { Output } from '../output/output.js';
import type { Opened } from '../plan/open.js';
import { makePlan } from '../plan/plan.js';
import { checkNamedColumns } from '../plan/rule-plan.js';
import { Applier, type ApplyStats } from './applier.js';
import { delimitedChanges } from './delimited-changes.js';
import type { EditRules } from './edits.js';
import { keepsTypes, notingLosses, UNTYPED_CHANGES } from './losses.js';
import { objectChanges } from './object-changes.js';
import { cellPutter, objectPutter } from './putters.js';
import { rejecter } from './rejects.js';
import { Renaming } from './renaming.js';
import { planRetypings } from './retyping.js';

interface ApplyJob extends EditRules {
  settings: Settings;
  stats: ApplyStats;
  notes: string[];
  /** The user's codec, made to store events too. */
  codec?: Codec<string>;
}

/** Hides from the engine the options that name columns: the plan has them, and no change need show those columns. */
const NOTHING_NAMED = { compare: undefined, ignore: [], types: new Map(), tolerances: new Map(), sharedColumns: false };

export async function applyChanges(
  [before, given]: readonly Opened[],
  outputs: readonly Output[],
  job: ApplyJob,
  scope: Scope,
): Promise<void> {
  const { reader, stats, notes } = job;
  const ignoreCase = before.input.stored || given.input.stored;
  const renaming = new Renaming(before.names, Number(job.reverse), job.settings.key, ignoreCase);
  const settings = renaming.settings(job.settings);
  const open = given.input.layout.kind === 'delimited' ? delimitedChanges : objectChanges;
  const changes = await open(given, job, renaming, !before.input.typed).catch(failAt(given.place));
  // Without a key, a change holds an untyped row just as it stands. Read as a type, 007 could find 7 in its place.
  const staysText = !before.input.typed && !settings.key && !settings.sorted && settings.duplicates === 'pair';
  const opened = [before, staysText ? { ...changes.opened, sample: [] } : changes.opened];
  const plan = makePlan(opened, { ...settings, sharedColumns: false });
  changes.fitKey?.(plan.sides[1].key);
  const { comparison } = plan;
  const hasType = (name: string) =>
    ruleOf(comparison, name).left.type !== undefined ||
    (settings.key ?? []).some(({ names, type }) => type && names[0] === name);
  const output = notingLosses(outputs[0], hasType, notes);
  const keyNames = settings.key?.map(({ names }) => names[0]).filter((name) => !hasType(name)) ?? [];
  const retypings = await planRetypings(before, changes, keyNames, (name) => ({
    ...ruleOf(comparison, name).right,
    keepsSpelling: hasType(name) || !keepsTypes(output),
  })).catch(failAt(before.place));

  const codec = job.codec && (changes.codecFor?.(job.codec) ?? job.codec);
  const engine = new Engine(opened, { ...settings, ...NOTHING_NAMED, codec }, outputs, scope, plan);
  await engine.start(settings.sharedColumns && !before.input.columns);
  const [rows, changeSide] = engine.sides;
  // A column that only after has would be shared, and so compared, once a change had brought it in.
  const isWanted = (name: string) => !settings.sharedColumns || rows.seen.size === 0 || rows.seen.has(name);
  const columns = () => [...rows.seen, ...[...changes.columns].filter(isWanted)];
  const applier = new Applier(engine, output, {
    ...job,
    changes,
    put:
      changeSide.cells && !rows.typed
        ? cellPutter(engine, output, (name) => name !== reader.column && isWanted(name))
        : objectPutter(engine, output, changes, isWanted, retypings),
    reject: outputs[1] && rejecter(changeSide, outputs[1], changes, reader),
  });
  const { knowsColumns } = engine;
  output.encoder?.declare(knowsColumns ? columns() : before.names, knowsColumns);
  await engine.drive(() => applier.step());
  output.encoder?.declare(columns(), false);
  const rowsPut = stats.added + stats.changed;
  const mayBeMisread = rowsPut > 0 || (!settings.key && stats.removed > 0);
  if (mayBeMisread && changes.lacksTypes && rows.typed && keepsTypes(output)) notes.push(UNTYPED_CHANGES);
  // Only a row that a change puts in place shows every column of the diff's other side.
  if (rowsPut === 0) return;
  const named = { ...settings, ...NOTHING_NAMED, compare: settings.compare };
  checkNamedColumns(named, comparison.naming, [[...rows.seen], [...changes.columns]]);
}
