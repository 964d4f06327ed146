/** Neighbouring rows of one file. Plain data. */
export interface Stretch {
  position: number;
  length: number;
  firstRow: number;
  endRow: number;
  firstLine: number;
}

/** If a fifth of all pairs are identical, a sample of this size misses them once in a thousand times. */
const SAMPLED_PAIRS = 32;

/** Each group but the last has at least `size` bytes. */
export function grouped(stretches: Stretch[], size: number): Stretch[][] {
  const groups: Stretch[][] = [];
  let filled = size;
  for (const stretch of stretches) {
    if (filled >= size) {
      groups.push([]);
      filled = 0;
    }
    groups[groups.length - 1].push(stretch);
    filled += stretch.length;
  }
  return groups;
}

export function joined(stretches: Stretch[]): Stretch {
  const { position, firstRow, firstLine } = stretches[0];
  const last = stretches[stretches.length - 1];
  return { position, length: last.position + last.length - position, firstRow, endRow: last.endRow, firstLine };
}

/** Paired rows from all over two indexed files, each as a stretch of its own. */
export function samplePairs(starts: Int32Array, partners: Int32Array, left: Stretch[], right: Stretch[]): Stretch[][] {
  const rowOf = (file: Stretch[], row: number): Stretch => {
    const { position, length, endRow } = joined(file);
    const end = row + 1 < endRow ? starts[row + 1] : position + length;
    return { position: starts[row], length: end - starts[row], firstRow: row, endRow: row + 1, firstLine: 0 };
  };
  const { firstRow, endRow } = joined(right);
  const step = Math.ceil((endRow - firstRow) / SAMPLED_PAIRS);
  const pairs: Stretch[][] = [];
  for (let row = firstRow; row < endRow; row += step) {
    while (row < endRow && partners[row] < 0) row++;
    if (row < endRow) pairs.push([rowOf(left, partners[row]), rowOf(right, row)]);
  }
  return pairs;
}
