import type { Row } from '../batch/row.js';
import type { ComparedColumn } from '../merge/comparer.js';
import type { DiffStats } from './comparing.js';
import type { Engine } from './engine.js';
import type { Settings } from './options/settings.js';
import type { Opened } from './plan/open.js';

/** Sees every difference that a comparison finds, in key order. Rows are valid only during a call. */
export interface Watcher {
  /** Called before any row is read. */
  open(opened: readonly Opened[], settings: Settings): Promise<void>;
  start(engine: Engine): void;
  unmatched(side: 0 | 1, row: Row): void;
  /** The first `count` of `columns` differ. Where both sides have `cells` or `members`, those hold these columns. */
  changed(left: Row, right: Row, columns: readonly ComparedColumn[], count: number): void;
  finish(stats: DiffStats): void;
  /** Gives the error to throw in place of one that has stopped the merge. */
  explain(error: unknown): Promise<unknown>;
}
