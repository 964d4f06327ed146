import { Page } from '../batch/page.js';
import { appendRecord } from '../batch/records.js';
import { END, ROW } from '../batch/row.js';
import { locate } from '../errors.js';
import { isText, type ObjectInput, type TextInput } from '../formats/input.js';
import { ObjectFeed } from './object-feed.js';
import { rowPacker } from './packer.js';
import type { Piece } from './tasks.js';
import type { Work } from './work.js';

/** A piece of an input, whose memory is reused after `release`. */
export interface Loan {
  piece: Piece;
  length: number;
  release(): void;
}

/** Cuts an input into pieces of about `size` bytes. Objects are packed, so that all rows are then bytes. */
export function piecesOf(work: Work, side: number, size: number): AsyncGenerator<Loan> {
  const input = work.inputs[side];
  return isText(input) ? textPieces(work, side, input, size) : packedPieces(work, side, input, size);
}

async function* textPieces({ sides }: Work, side: number, { blocks }: TextInput, size: number): AsyncGenerator<Loan> {
  blocks.size = size;
  for (;;) {
    const block = await blocks.next(true).catch((error) => Promise.reject(locate(error, sides[side].place)));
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
