import { ROW, type Row } from '../../batch/row.js';
import type { Engine } from '../../engine/engine.js';
import { RowdiffError } from '../../errors.js';
import { Merge } from '../../merge/merge.js';
import { formatCount } from '../findings.js';

const EXAMPLES = 3;

function isDuplicate(error: unknown): error is RowdiffError {
  return error instanceof RowdiffError && error.code === 'DUPLICATE_KEY';
}

/** If `error` is for a repeated key, reads the inputs to their ends, and adds how many keys repeat and the first few. */
export async function countDuplicates(error: unknown, engine: Engine): Promise<unknown> {
  if (!isDuplicate(error)) return error;
  const { sides, cursors } = engine;
  const found = sides.map(({ place }) => ({ side: place.side, count: 0, keys: [] as string[] }));
  const sideOf = ({ side }: RowdiffError) => found.findIndex((each) => each.side === side);
  function note(side: number, row: Row = cursors[side].row): void {
    if (cursors[side].occurrence === 2 && found[side].count++ < EXAMPLES) {
      found[side].keys.push(sides[side].describeKey(row));
    }
  }
  const merge = new Merge(cursors[0], cursors[1], {
    onlyLeft: (row) => note(0, row),
    onlyRight: (row) => note(1, row),
    both(left, right) {
      note(0, left);
      note(1, right);
    },
  });
  function step() {
    try {
      return merge.step();
    } catch (next) {
      if (!isDuplicate(next)) throw next;
      note(sideOf(next));
      return ROW;
    }
  }

  note(sideOf(error));
  const isComplete = await engine.drive(step).then(
    () => true,
    () => false,
  );
  const lists = found
    .filter(({ count }) => count > 0)
    .map(({ side, count, keys }) => {
      const repeat = count === 1 ? 'key repeats' : 'keys repeat';
      return `${formatCount(count)} ${repeat} in ${side} (${keys.join('; ')}${count > EXAMPLES ? '; ...' : ''})`;
    });
  const problem = `${error.problem} ${isComplete ? 'In all,' : 'At least'} ${lists.join(' and ')}.`;
  return new RowdiffError(error.code, problem, { ...sides[sideOf(error)].place, line: error.line });
}
