import { ROW } from '../batch/row.js';
import { slicer } from '../keys/slice.js';
import type { Scope } from '../scope.js';
import { getPath } from '../values/fields.js';
import { Engine } from './engine.js';
import type { Settings } from './options/settings.js';
import { rowPasser } from './output/emit.js';
import type { Output, Pace } from './output/output.js';
import type { Opened } from './plan/open.js';

/** Passes each row to the output that its key hashes to, in input order, and counts them in `counts`. */
export async function partitionInput(
  opened: Opened,
  outputs: readonly Output[],
  settings: Settings,
  counts: number[],
  scope: Scope,
): Promise<void> {
  const fan = new Fan(outputs);
  const engine = new Engine([{ ...opened, mixesKinds: true }], settings, [fan], scope);
  const [cursor] = engine.stream();
  const [side] = engine.sides;
  const { cells, columns, key } = side;
  const keyCells = key.fields.map(({ path }) => columns?.indexOf(path[0]) ?? -1);
  const partValue = (part: number) =>
    cells ? cells.text(keyCells[part]) : getPath(side.decode(cursor.row), key.fields[part].path);
  const readings = key.fields.map(({ reading }) => reading);
  const sliceOf = slicer(readings, outputs.length);
  const passers = outputs.map((output) => rowPasser(output, side));
  const declare = () => {
    for (const { encoder } of outputs) encoder?.declare(engine.columns[0], engine.knowsColumns);
  };
  declare();
  await engine.drive(() => {
    const step = cursor.advance();
    if (step !== ROW) return step;
    cells?.split(cursor.row);
    const slice = sliceOf(partValue);
    fan.last = outputs[slice];
    passers[slice](cursor.row);
    counts[slice]++;
    return step;
  });
  declare();
}

/** Stands for many outputs, so that a row costs the same however many there are. */
class Fan implements Pace {
  /** The one that got the last row. No other can have become full. */
  last: Output;

  constructor(readonly outputs: readonly Output[]) {
    this.last = outputs[0];
  }

  get isFull(): boolean {
    return this.last.isFull;
  }

  async settle(): Promise<void> {
    for (const output of this.outputs) {
      const settling = output.settle();
      if (settling) await settling;
    }
  }
}
