import { QUOTE } from '../../batch/ascii.js';
import type { Boundaries } from '../blocks.js';
import { type Dialect, followsDelimiter } from './cells.js';

/**
 * Finds the ends of rows without scanning from the start. That is exact because of what a run of quotes does:
 * an even run changes nothing; an odd run at the start of a cell opens or closes one; and after any other odd run
 * we are outside quotes, as it either closed a cell or was literal. So a walk back to the last such run tells.
 */
export function delimitedBoundaries(dialect: Dialect): Boundaries {
  const { newline } = dialect;

  /** The quote that opens the cell in which `position` stands, or -1 outside quotes. */
  function openingQuote(bytes: Buffer, position: number): number {
    let opening = -1;
    let inside = false;
    for (let last = lastBefore(bytes, QUOTE, position); last >= 0; ) {
      let first = last;
      while (bytes[first - 1] === QUOTE) first--;
      if ((last - first) % 2 === 0) {
        if (first > 0 && bytes[first - 1] !== newline && !followsDelimiter(dialect, bytes, first)) break;
        if (opening < 0) opening = first;
        inside = !inside;
      }
      last = lastBefore(bytes, QUOTE, first);
    }
    return inside ? opening : -1;
  }

  return {
    newline,
    lastRowEnd(all, from, to) {
      const bytes = all.subarray(from, to);
      for (let before = bytes.length; ; ) {
        const end = lastBefore(bytes, newline, before);
        before = end < 0 ? -1 : openingQuote(bytes, end);
        if (before < 0) return from + end + 1;
      }
    },
  };
}

function lastBefore(bytes: Buffer, byte: number, position: number): number {
  return position === 0 ? -1 : bytes.lastIndexOf(byte, position - 1);
}
