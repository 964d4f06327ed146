import { addAbortSignal, Writable } from 'node:stream';
import { ChangeLog } from '../lib/db/write/change-log.js';
import { emptySyncStats, type SyncStats } from '../lib/db/write/change-set.js';
import { checkTarget, type TargetOptions } from '../lib/db/write/options.js';
import type { SpellingOptions } from '../lib/engine/options/options.js';
import { checkSpelling } from '../lib/engine/options/spelling-settings.js';
import { locate } from '../lib/errors.js';
import { Scope } from '../lib/scope.js';
import { type Callback, ROWS_HIGH_WATER_MARK } from '../lib/streams/port.js';
import { type Fields, isObject } from '../lib/values/fields.js';
import { type CodingOptions, checkCoding } from '../lib/values/presets.js';
import { ChangeReader } from '../lib/values/read-change.js';

export interface WriteChangesOptions
  extends TargetOptions,
    CodingOptions,
    Pick<SpellingOptions, 'null' | 'decimal' | 'dateOrder'> {
  signal?: AbortSignal;
}

export interface ChangeWriter extends Writable {
  /** Complete once the stream has finished. */
  readonly stats: SyncStats;
}

const PLACE = { side: 'changes', unit: 'row' } as const;

/** Applies Change events or flagged rows to a table: all of them in one transaction when the stream ends, or none. */
export function writeChanges(options: WriteChangesOptions): ChangeWriter {
  const settings = checkTarget(options ?? {});
  const reader = new ChangeReader(checkCoding(options));
  const [spelling] = checkSpelling(options)([PLACE.side]);
  const scope = new Scope();
  const stats = emptySyncStats();
  const log = new ChangeLog(settings, stats, scope);
  let line = 0;
  const writer = new Writable({
    objectMode: true,
    highWaterMark: ROWS_HIGH_WATER_MARK,
    write(row: Fields, _encoding, callback: Callback) {
      try {
        line++;
        if (!isObject(row)) throw reader.notAChange();
        log.add(reader.read(row), line);
      } catch (error) {
        callback(locate(error, { ...PLACE, line }) as Error);
        return;
      }
      // A source that is never held back could keep the event loop to itself.
      if (line % 4096 === 0) setImmediate(callback);
      else callback();
    },
    final: (callback) => void log.write(spelling, PLACE).then(() => callback(), callback),
    destroy: (error, callback) => void scope.close().then(() => callback(error)),
  });
  if (options.signal) addAbortSignal(options.signal, writer);
  return Object.assign(writer, { stats });
}
