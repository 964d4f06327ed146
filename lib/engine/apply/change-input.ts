import type { Codec } from '../../batch/pack.js';
import type { Row } from '../../batch/row.js';
import type { KeyPlan } from '../../keys/key.js';
import type { Side } from '../../merge/side.js';
import type { Fields } from '../../values/fields.js';
import type { Opened } from '../plan/open.js';
import type { Edit } from './edits.js';

/** The changes, as an input that has the columns of the rows that they are applied to. */
export interface ChangeInput {
  opened: Opened;
  /** Whether they are flagged rows in a text file, which does not say what type each value has. */
  lacksTypes: boolean;
  /** The columns of the changes so far. */
  columns: Set<string>;
  /** Fits the key that was planned for `opened` to the rows that it really gives. */
  fitKey?(key: KeyPlan): void;
  /** The event or flagged row that one of its rows stands for. */
  sourceOf(side: Side, row: Row): Fields;
  editOf(side: Side, row: Row): Edit;
  /** Stores its rows and those of the other input, given a codec that stores rows and events. */
  codecFor?(codec: Codec<string>): Codec;
}
