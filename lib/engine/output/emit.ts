import type { Row } from '../../batch/row.js';
import { type CellCopier, cellCopier, type OutputColumn } from '../../formats/delimited/copy.js';
import { DelimitedEncoder } from '../../formats/delimited/encoder.js';
import { JsonEncoder } from '../../formats/json/encoder.js';
import { byNames } from '../../merge/by-names.js';
import type { Side } from '../../merge/side.js';
import { type Fields, setField } from '../../values/fields.js';
import type { Output } from './output.js';

export type { OutputColumn };

/** The columns of an output row, given those of the left and right rows that it is made from. */
export type Mapping = (left: readonly string[], right: readonly string[]) => OutputColumn[];

const NO_NAMES: readonly string[] = [];

/**
 * Returns what puts out a row made from a left and a right one. The mapping must not pick from a row that is absent.
 * From delimited text to delimited text, cells are copied as bytes.
 */
export function rowEmitter(
  output: Output,
  sides: readonly Side[],
  mapping: Mapping,
): (left?: Row, right?: Row) => void {
  const [leftSide, rightSide = leftSide] = sides;
  const shapeOf = byNames((left, right) => {
    const picks = mapping(left, right);
    const sources = picks.map(({ side, index }) => (side === undefined ? '' : (side === 0 ? left : right)[index]));
    const isBytes = picks.every(({ side }) => side === undefined || sides[side].cells);
    return { picks, sources, isBytes, copier: undefined as CellCopier | undefined };
  });
  return (left, right) => {
    const shape = shapeOf(
      left ? leftSide.namesOf(left) : (leftSide.columns ?? NO_NAMES),
      right ? rightSide.namesOf(right) : (rightSide.columns ?? NO_NAMES),
    );
    const { picks, sources } = shape;
    const { encoder } = output;
    if (shape.isBytes && encoder instanceof DelimitedEncoder) {
      shape.copier ??= cellCopier(encoder, sides, picks);
      shape.copier(left as Row, right as Row);
      return;
    }
    const row: Fields = {};
    for (let column = 0; column < picks.length; column++) {
      const { name, side, value } = picks[column];
      setField(
        row,
        name,
        side === undefined ? value : sides[side].decode((side === 0 ? left : right) as Row)[sources[column]],
      );
    }
    output.push(row);
  };
}

/** Returns what puts out a row of one side unchanged. */
export function rowPasser(output: Output, side: Side): (row: Row) => void {
  const copyCells = rowEmitter(output, [side], (names) => names.map((name, index) => ({ name, side: 0, index })));
  const { kind } = side.layout;
  return (row) => {
    const { encoder } = output;
    if (kind === 'delimited' && encoder instanceof DelimitedEncoder) copyCells(row);
    else if (kind === 'ndjson' && encoder instanceof JsonEncoder) encoder.writeRaw(row);
    else output.push(side.decode(row));
  };
}
