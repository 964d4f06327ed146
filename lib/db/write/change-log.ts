import type { Place } from '../../errors.js';
import { SAMPLE_ROWS } from '../../formats/sample.js';
import { parseKey } from '../../keys/spec.js';
import type { Scope } from '../../scope.js';
import { SpillQueue } from '../../spill/queue.js';
import { RowQueue } from '../../spill/row-queue.js';
import type { Change } from '../../values/change.js';
import { Evidence } from '../../values/conventions.js';
import { type Fields, getField, NameCache, setField } from '../../values/fields.js';
import type { FlatChange } from '../../values/read-change.js';
import type { Reading, Spelling } from '../../values/reading.js';
import type { Cell } from '../column.js';
import { takesOnlyEmpty } from '../values/fit.js';
import { applyChanges } from './apply.js';
import { ChangeSet, type SyncStats } from './change-set.js';
import { fitAll, rowFitter } from './fitting.js';
import { spellingIn } from './mapping.js';
import type { WriteSettings, WriteType } from './options.js';
import { Target } from './target.js';

interface Entry {
  type: WriteType;
  row: Fields;
  /** An event's own. */
  key?: Fields;
  columns?: string[];
}

/** Changes that someone else has found. They wait until the last has come, as only then are their columns known. */
export class ChangeLog {
  readonly #settings: WriteSettings;
  readonly #stats: SyncStats;
  readonly #scope: Scope;
  readonly #entries: RowQueue;
  #count = 0;
  readonly #cache = new NameCache();
  /** The columns of the rows to write, and then those of the rows to delete, of which only the key counts. */
  readonly #written = new Set<string>();
  readonly #deleted = new Set<string>();
  readonly #evidence = new Map<string, Evidence>();
  #eventKey: string[] | undefined;
  /** Whether the rows to write hold nothing but text and nulls, as those of a text file do. */
  #isText = true;

  constructor(settings: WriteSettings, stats: SyncStats, scope: Scope) {
    this.#settings = settings;
    this.#stats = stats;
    this.#scope = scope;
    this.#entries = new RowQueue(SpillQueue.within(scope, 0, settings.tempDir));
  }

  add(change: Change | FlatChange, line: number): void {
    const { type } = change;
    if (type === 'identical' || !this.#settings.only.has(type)) {
      this.#stats[type === 'identical' ? type : 'skipped']++;
      return;
    }
    const entry: Entry = { type, row: 'row' in change ? change.row : ((change.after ?? change.before) as Fields) };
    if (!('row' in change)) {
      // Without a key, diff takes the whole row for one.
      if (change.occurrence === undefined) this.#eventKey ??= Object.keys(change.key);
      if (change.type === 'changed') Object.assign(entry, { key: change.key, columns: change.columns ?? [] });
    }
    for (const name of this.#cache.of(entry.row)) (type === 'removed' ? this.#deleted : this.#written).add(name);
    // A member that the new row lacks has become null.
    for (const name of entry.columns ?? []) this.#written.add(name);
    if (this.#count++ < SAMPLE_ROWS) this.#survey(entry.row);
    if (type !== 'removed')
      this.#isText &&= Object.values(entry.row).every((value) => value === null || typeof value === 'string');
    this.#entries.push(entry, line);
  }

  #survey(row: Fields): void {
    for (const [name, value] of Object.entries(row)) {
      if (!this.#evidence.has(name)) this.#evidence.set(name, new Evidence());
      this.#evidence.get(name)?.see(value);
    }
  }

  write({ nulls, decimal, dateOrder }: Spelling, place: Place): Promise<void> {
    const readingOf = (name: string): Reading => {
      const shown = this.#evidence.get(name)?.conventions;
      return {
        nulls,
        decimal: decimal ?? shown?.decimal,
        dateOrder: dateOrder ?? shown?.dateOrder,
        emptyIsNull: false,
      };
    };
    const written = [...this.#written];
    const key = this.#settings.key ?? (this.#eventKey && parseKey(this.#eventKey.map((name) => ({ name }))));
    const names = written.length > 0 ? written : [...this.#deleted];
    const settings = { ...this.#settings, key };
    return Target.use(settings, names, this.#scope, async (target, scope) => {
      const { mapping } = target;
      const changes = new ChangeSet(mapping, settings, this.#stats, scope);
      const columnOf = new Map(mapping.values.map(({ source, column }) => [source, column.name]));
      const fitRow = rowFitter(mapping, readingOf, settings.round);
      const fitKey = rowFitter({ ...mapping, values: [] }, readingOf, settings.round);
      const keyOf = this.#keyReader(target);
      // A text file has one spelling for null and "", and these columns take only the second.
      const neverNull = [...mapping.keys, ...mapping.values].filter(
        ({ column }) => this.#isText && takesOnlyEmpty(column),
      );
      const fitEntry = ({ type, row, key: oldKey }: Entry): Cell[] => {
        const given = type === 'removed' ? keyOf(row) : oldKey ? { ...row, ...keyOf(row, oldKey) } : row;
        for (const { source } of neverNull) if (getField(given, source) === null) setField(given, source, '');
        return type === 'removed' ? fitKey(given) : fitRow(given);
      };
      for (let batch = this.#entries.shift(); batch; batch = this.#entries.shift()) {
        const entries = batch.rows as unknown as Entry[];
        const rows = await fitAll(target, { rows: entries, lines: batch.lines }, fitEntry, place);
        for (const [at, { type, columns }] of entries.entries()) {
          const differing = columns?.flatMap((name) => columnOf.get(name) ?? []);
          changes.add(type, rows[at], differing);
        }
        await scope.breathe();
      }
      if (settings.maxDeletes) changes.checkDeletes(settings.maxDeletes, await target.count(target.isLive));
      await applyChanges(target, changes, false);
    });
  }

  /** Before's rows and an event's key may name a key column as the table does, where after's rows do not. */
  #keyReader({ mapping }: Target): (row: Fields, key?: Fields) => Fields {
    const inBefore = spellingIn([...new Set([...this.#deleted, ...(this.#eventKey ?? [])])]);
    const parts = mapping.keys.map(({ source, column }) => [
      source,
      inBefore(source) ?? inBefore(column.name) ?? source,
    ]);
    return (row, key = row) => {
      const found: Fields = {};
      for (const [source, name] of parts) setField(found, source, getField(key, name) ?? getField(row, source));
      return found;
    };
  }
}
