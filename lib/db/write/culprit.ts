import { linesOf } from '../../spill/queue.js';
import type { Session } from '../dialect.js';

/** A statement matched more or fewer rows than it was given. */
export class WrongCount extends Error {
  constructor(readonly matched: number) {
    super('the changes do not match the rows of the table one to one');
  }
}

export type Write = (pieces: Iterable<string>, count: number) => Promise<void>;

export interface Lines {
  count: number;
  pieces(): Iterable<string>;
}

interface Leniency {
  /** May take a row that a constraint has refused, to write it later. The others are then written without it. */
  putOff(fault: Required<Fault>): boolean;
  /** The number of cells in a key, if one may come twice. Written in parts, that would not show in the count. */
  keyWidth?: number;
}

export interface Fault {
  error: unknown;
  /** The line of the row at fault, where one alone shows it. */
  line?: string;
}

/**
 * Writes all the rows at once. A database does not say which row it refused, so after a refusal they are written
 * again in smaller and smaller parts. If a fault comes back, the transaction must be rolled back.
 */
export async function writeOrBlame(
  session: Session,
  all: Lines,
  write: Write,
  { putOff, keyWidth }: Leniency,
): Promise<Fault | undefined> {
  /** Keeps the rows if they can be written. */
  async function attempt(pieces: Iterable<string>, count: number): Promise<Fault | undefined> {
    let fault: Fault | undefined;
    await session.run('SAVEPOINT rowdiff_write');
    try {
      await write(pieces, count);
    } catch (error) {
      if (!(error instanceof WrongCount || session.isRowFault(error))) throw error;
      fault = { error };
      await session.run('ROLLBACK TO SAVEPOINT rowdiff_write').catch(() => Promise.reject(error));
    }
    await session.run('RELEASE SAVEPOINT rowdiff_write');
    return fault;
  }

  async function search(lines: string[]): Promise<Fault | undefined> {
    const fault = await attempt([`${lines.join('\n')}\n`], lines.length);
    if (!fault) return undefined;
    if (lines.length === 1) {
      const single = { ...fault, line: lines[0] };
      return mayPutOff && putOff(single) ? undefined : single;
    }
    const half = lines.length >> 1;
    return (await search(lines.slice(0, half))) ?? search(lines.slice(half));
  }

  const whole = await attempt(all.pieces(), all.count);
  if (!whole) return undefined;
  const mayPutOff = session.brokenRule(whole.error) !== undefined;
  for (const piece of all.pieces()) {
    const fault = await search(linesOf(piece));
    // A row may fail only for want of a later one that it refers to, which shows as another error.
    if (fault) return mayPutOff || Object(fault.error).code === Object(whole.error).code ? fault : whole;
  }
  if (!mayPutOff) return whole;
  return keyWidth && repeatsKey(all, keyWidth) ? { error: new WrongCount(0) } : undefined;
}

function repeatsKey(lines: Lines, width: number): boolean {
  const keys = new Set<string>();
  for (const piece of lines.pieces()) for (const line of linesOf(piece)) keys.add(line.split('\t', width).join('\t'));
  return keys.size < lines.count;
}
