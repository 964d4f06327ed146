import type { Row } from '../batch/row.js';
import type { ChangeHandler } from '../engine/comparing.js';
import type { Engine } from '../engine/engine.js';
import type { Output } from '../engine/output/output.js';
import { WorkbookEncoder } from '../formats/workbook/encoder.js';
import { MAX_SHEET_ROWS, type SheetWriter } from '../formats/workbook/sheet-writer.js';
import { byNames } from '../merge/by-names.js';
import { pairColumns } from '../merge/columns.js';
import { CHANGE_COLUMN, type ChangeType } from '../values/change.js';
import { getField } from '../values/fields.js';
import { claimName } from '../values/names.js';
import { keyValues } from './collect/key-values.js';

/** The header and a last remark take a row each. */
const MOST_CELLS = MAX_SHEET_ROWS - 2;

/** Where flat rows go to a workbook, wraps their `handler` so that it also highlights what changed. */
export function highlighting(
  engine: Engine,
  { encoder }: Output,
  type: ChangeType,
  handler: ChangeHandler,
): ChangeHandler {
  if (!(encoder instanceof WorkbookEncoder) || type === 'identical') return handler;
  const list = cellLister(engine, encoder);
  return (before, after, occurrence, columns) => {
    const changed = before && after ? columns() : undefined;
    encoder.highlightNext(type, changed && new Set([CHANGE_COLUMN, ...changed]));
    handler(before, after, occurrence, columns);
    if (changed) list(before as Row, after as Row, changed);
  };
}

/** Flat rows hold only the new values, so a second sheet lists each changed cell with its old one. */
function cellLister({ sides, plan }: Engine, encoder: WorkbookEncoder) {
  const oldNames = byNames(
    (left, right) => new Map(pairColumns(plan.comparison, left, right).map((pair) => [pair.name, left[pair.left]])),
  );
  let sheet: SheetWriter | undefined;
  let count = 0;

  function open(): SheetWriter {
    const added = encoder.addSheet('Changed cells');
    const taken = new Set<string>();
    for (const name of [...sides[0].key.fields.map(({ name }) => name), 'column', 'before', 'after']) {
      added.place(claimName(name, taken));
    }
    return added;
  }

  return (before: Row, after: Row, columns: string[]) => {
    sheet ??= open();
    const names = oldNames(sides[0].namesOf(before), sides[1].namesOf(after));
    const key = keyValues(sides[0], before);
    for (const column of columns) {
      const oldName = names.get(column);
      const old = oldName === undefined ? null : sides[0].decode(before)[oldName];
      if (count < MOST_CELLS) sheet.add([...key, column, old, getField(sides[1].decode(after), column)]);
      if (count++ === MOST_CELLS) sheet.add(['The sheet is full. The first sheet has all the rows.']);
    }
  };
}
