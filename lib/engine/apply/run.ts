import type { Codec } from '../../batch/pack.js';
import { locate } from '../../errors.js';
import { ruleOf } from '../../merge/columns.js';
import type { Scope } from '../../scope.js';
import { Engine } from '../engine.js';
import type { Output } from '../output.js';
import { makePlan, type Opened } from '../plan.js';
import { checkNamedColumns } from '../rule-plan.js';
import type { Settings } from '../settings.js';
import { Applier, type ApplyStats } from './applier.js';
import { type ChangeInput, delimitedChanges, objectChanges } from './change-input.js';
import type { EditRules } from './edits.js';
import { Renaming } from './renaming.js';
import { cellPutter, objectPutter, rejecter } from './results.js';
import { exampleValues, retyper } from './retyping.js';

export interface ApplyJob extends EditRules {
  settings: Settings;
  stats: ApplyStats;
  /** The user's codec, made to store events too. */
  codec?: Codec<string>;
}

export async function applyChanges(
  [before, given]: readonly Opened[],
  [output, rejects]: readonly Output[],
  job: ApplyJob,
  scope: Scope,
): Promise<void> {
  const { reader } = job;
  const renaming = new Renaming(
    before.names,
    Number(job.reverse),
    job.settings.key,
    before.input.stored || given.input.stored,
  );
  const settings = renaming.settings(job.settings);
  const changes = await openChanges(given, job, renaming, !before.input.typed);
  const opened = [before, changes.opened];
  const plan = makePlan(opened, { ...settings, sharedColumns: false });
  changes.fitKey(plan.sides[1].key);
  const { comparison } = plan;
  const keyNames = renaming.key?.map(({ names }) => names[0]) ?? [];
  const hasType = (name: string) =>
    ruleOf(comparison, name).left.type !== undefined || renaming.key?.[keyNames.indexOf(name)]?.type !== undefined;
  // Typed changes hold text only where the diff's other side was untyped, and only keys must then be made alike.
  const asText = given.input.typed ? keyNames.filter((name) => !hasType(name)) : changes.opened.names;
  const examples = await exampleValues(before, before.input.typed ? asText : []).catch((error) =>
    Promise.reject(locate(error, before.place)),
  );

  const engine = new Engine(
    opened,
    { ...settings, ...NOTHING_NAMED, codec: job.codec && changes.codecFor(job.codec) },
    rejects ? [output, rejects] : [output],
    scope,
    plan,
  );
  await engine.start(settings.sharedColumns && !before.input.columns);
  const [rows, changeSide] = engine.sides;
  // A column that only after has would be shared, and so compared, once a change had brought it in.
  const isWanted = (name: string) => !settings.sharedColumns || rows.seen.size === 0 || rows.seen.has(name);
  const columns = () => [...rows.seen, ...[...changes.columns].filter(isWanted)];
  const applier = new Applier(engine, output, {
    ...job,
    keyed: settings.key !== undefined,
    sharedColumns: settings.sharedColumns,
    changes,
    put:
      changeSide.cells && !rows.typed
        ? cellPutter(engine, output, (name) => name !== reader.column && isWanted(name))
        : objectPutter(
            engine,
            output,
            changes,
            isWanted,
            retyper(examples, hasType, (name) => ruleOf(comparison, name).right),
          ),
    reject: rejects && rejecter(changeSide, rejects, changes, reader),
  });
  const { knowsColumns } = engine;
  output.encoder?.declare(knowsColumns ? columns() : before.names, knowsColumns);
  await engine.drive(() => applier.step());
  output.encoder?.declare(columns(), false);
  // Once a row of the other side has been seen, every compared column has.
  if (job.stats.added + job.stats.changed === 0) return;
  const named = { ...settings, ...NOTHING_NAMED, compare: settings.compare };
  checkNamedColumns(named, comparison.naming, [[...rows.seen], [...changes.columns]]);
}

/** The plan holds these. The engine must not look for their columns, which only unchanged rows of after may have. */
const NOTHING_NAMED = { compare: undefined, ignore: [], types: new Map(), tolerances: new Map(), sharedColumns: false };

async function openChanges(
  given: Opened,
  rules: EditRules,
  renaming: Renaming,
  givesKeyType: boolean,
): Promise<ChangeInput> {
  try {
    if (given.input.layout.kind === 'delimited') return delimitedChanges(given, rules, renaming);
    return await objectChanges(given, rules, renaming, givesKeyType);
  } catch (error) {
    throw locate(error, given.place);
  }
}
