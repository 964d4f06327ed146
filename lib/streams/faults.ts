import { type Place, RowdiffError } from '../errors.js';
import type { Inlet } from './inlet.js';
import type { Outlet } from './outlet.js';

export function closedEarly(side: string): RowdiffError {
  const problem = 'the stream was closed before its end, so the result would be incomplete.';
  return new RowdiffError('CLOSED_EARLY', problem, { side });
}

export function usedUp(place: Place): RowdiffError {
  const problem = 'the stream had been read to its end before it came here. Make a new one for each use.';
  return new RowdiffError('CLOSED_EARLY', problem, place);
}

export function lateRows(): RowdiffError {
  const problem =
    'more rows came after those of readRows, which was read as a whole file. To join several, pipe them through a PassThrough.';
  return new RowdiffError('BAD_ROW', problem);
}

/** Why an operator is unfinished when the process runs out of work, if the cause lies in how its inputs are fed. */
export function standstillError(inlets: readonly Inlet[], outlets: readonly Outlet[]): RowdiffError | undefined {
  const side = inlets.find(({ isConnected }) => !isConnected)?.name;
  if (side !== undefined) {
    const problem = `this input was never connected. Pipe rows into it, or give them as the "${side}" option.`;
    return new RowdiffError('NOT_CONNECTED', problem, { side });
  }
  const full = inlets.find(({ holdsWriter }) => holdsWriter);
  const awaited = inlets.find(({ holdsWriter, hasEnded }) => !holdsWriter && !hasEnded);
  if (!full || !awaited || outlets.some(({ isFull }) => isFull)) return undefined;
  const problem = `this input is full, and waits for rows of "${awaited.name}" that never come. End that input, or if one producer feeds both, set "overflow".`;
  return new RowdiffError('DEADLOCK', problem, { side: full.name });
}
