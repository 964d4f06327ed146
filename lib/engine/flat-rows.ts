import { quote, RowdiffError } from '../errors.js';
import { pairColumns } from '../merge/columns.js';
import type { ChangeType } from '../values/change.js';
import { claimName } from '../values/names.js';
import type { ChangeHandler } from './comparing.js';
import { type Mapping, type OutputColumn, rowEmitter } from './emit.js';
import type { Engine } from './engine.js';
import type { Output } from './output.js';

/** How a change becomes one flat row. */
export interface FlatShape {
  column: string;
  codeFirst: boolean;
  codes: Record<ChangeType, unknown>;
}

export function codeColumnClash(column: string): RowdiffError {
  const cure = 'Give the code another name with "column" (--column).';
  return new RowdiffError(
    'COLUMN_CLASH',
    `an input has a column ${quote(column)}, which is the name of the column for the change. ${cure}`,
  );
}

export class FlatRows {
  constructor(
    readonly engine: Engine,
    readonly output: Output,
    readonly shape: FlatShape,
  ) {}

  /** Tells the output of the columns that are known by now. */
  declare(): void {
    const { engine, output } = this;
    const names = this.#mapping('changed')(engine.columns[0], engine.columns[1]).map(({ name }) => name);
    output.encoder?.declare(names, engine.knowsColumns);
  }

  handler(type: ChangeType): ChangeHandler {
    return rowEmitter(this.output, this.engine.sides, this.#mapping(type));
  }

  #mapping(type: ChangeType): Mapping {
    const { column, codeFirst, codes } = this.shape;
    const side = type === 'removed' ? 0 : 1;
    return (left, right) => {
      if (left.includes(column) || right.includes(column)) throw codeColumnClash(column);
      const taken = new Set([column]);
      const cells = pairColumns(this.engine.plan.comparison, left, right).map((pair): OutputColumn => {
        const name = claimName(pair.name, taken);
        const index = side === 0 ? pair.left : pair.right;
        return index < 0 ? { name, value: null } : { name, side, index };
      });
      const code = { name: column, value: codes[type] };
      return codeFirst ? [code, ...cells] : [...cells, code];
    };
  }
}
