import { Page } from '../batch/page.js';
import { appendRecord } from '../batch/records.js';
import { END, ROW } from '../batch/row.js';
import { failAt } from '../errors.js';
import { isText, type ObjectInput, type TextInput } from '../formats/input.js';
import { faultError } from '../formats/scanner.js';
import type { Piece, Scanned } from './loader.js';
import { ObjectFeed } from './object-feed.js';
import { rowPacker } from './packer.js';
import type { Shelf } from './tasks.js';
import { sizeOf, type Work } from './work.js';

/** A piece of an input, whose memory is reused after `release`. */
interface Loan {
  piece: Piece;
  length: number;
  release(): void;
}

export function pieceSize({ settings: { batchSize, memory, threads } }: Work): number {
  return Math.ceil(Math.min(batchSize * 4, memory / 16 / threads));
}

/** Where a task is to put a result of about this size. */
export function shelfFor({ store }: Work, bytes: number): Shelf {
  const toDisk = store.placeFor(bytes) !== undefined;
  return { file: store.file, toDisk };
}

/** Starts a task for each item, letting the threads' answers in between. The results come in the items' order. */
export async function inTurn<Item, Result>(
  { scope, pool }: Work,
  items: Iterable<Item>,
  start: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Promise<Result>[] = [];
  for (const item of items) {
    const result = start(item);
    result.catch(() => {});
    results.push(result);
    await (pool.hasThreads ? scope.pause() : scope.breathe());
  }
  return Promise.all(results);
}

/**
 * Reads an input to its end, and starts a task on each piece. The results are accepted in order.
 * Objects are packed, so that all rows are bytes.
 */
export async function readPieces<Result extends Scanned>(
  work: Work,
  side: number,
  size: number,
  start: (piece: Piece, length: number) => Promise<Result>,
  accept: (result: Result, firstLine: number, length: number) => void,
): Promise<void> {
  const { inputs, sides, pool, scope } = work;
  const input = inputs[side];
  const pieces = isText(input) ? textPieces(work, side, input, size) : packedPieces(work, side, input, size);
  let firstLine = isText(input) ? input.firstLine : 0;
  let inOrder = Promise.resolve();
  let failed = false;
  try {
    for await (const { piece, length, release } of pieces) {
      if (failed) break;
      if (sizeOf(input) === undefined) pool.expect(length);
      const result = start(piece, length);
      inOrder = inOrder.then(async () => {
        const scanned = await result;
        if (scanned.fault) throw faultError(scanned.fault, firstLine, sides[side].place);
        sides[side].see(scanned.names);
        accept(scanned, firstLine, length);
        firstLine += scanned.lines;
        scope.meter.add(length);
        release();
      });
      inOrder.catch(() => {
        failed = true;
      });
      await scope.pause();
    }
  } finally {
    // A fault in an earlier piece comes before a failure to read a later one.
    await inOrder;
  }
}

async function* textPieces({ sides }: Work, side: number, { blocks }: TextInput, size: number): AsyncGenerator<Loan> {
  blocks.size = size;
  for (;;) {
    const block = await blocks.next(true).catch(failAt(sides[side].place));
    if (!block) return;
    yield { piece: block, length: block.length, release: () => blocks.release(block) };
  }
}

async function* packedPieces(
  { sides, settings, scope }: Work,
  side: number,
  input: ObjectInput,
  size: number,
): AsyncGenerator<Loan> {
  const feed = new ObjectFeed(input, sides[side]);
  const packRow = rowPacker(sides[side], settings.codec);
  const free: Page[] = [];
  for (let step = feed.advance(); step !== END; ) {
    const page = free.pop() ?? Page.allocate();
    for (page.length = 0; step !== END && page.length < size; step = feed.advance()) {
      if (step === ROW) appendRecord(packRow(feed.row), page);
      else await feed.refill().then(() => scope.breathe());
    }
    const { buffer, length } = page.span();
    yield {
      piece: [{ buffer, position: 0, length, sumBefore: 0, sumAfter: 0, firstLine: 0 }],
      length,
      release: () => free.push(page),
    };
  }
}
