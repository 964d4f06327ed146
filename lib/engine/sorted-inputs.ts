import { setTimeout } from 'node:timers/promises';
import { createScanner } from '../formats/decoder.js';
import { isText, type ObjectInput, type TextInput } from '../formats/input.js';
import { alignBlocks, Probe } from '../sort/align.js';
import { ObjectFeed } from './object-feed.js';
import { TextFeed } from './text-feed.js';
import { type Feed, knownSize, type Work } from './work.js';

/** How long a block waits for the other side's, before it goes alone and misses the sieve. */
const GRACE_MS = 5;
/** So many more blocks may be under way than the threads need, so that one that is held up does not stop the others. */
const SPARE_BLOCKS = 8;

/** Feeds that pass the inputs on in their own order, in constant memory. */
export function streamInputs(work: Work): Feed[] {
  const { inputs, sides, plan, scope } = work;
  scope.meter.begin('merging', knownSize(work));
  if (plan.sieve && inputs.every(isText)) return new Supply(work, [0, 1]).feeds;
  return inputs.map((input, side) =>
    isText(input) ? new Supply(work, [side]).feeds[0] : new ObjectFeed(input as ObjectInput, sides[side]),
  );
}

/** Hands the blocks of one text input to the pool, or those of two in pairs. It works only while a feed is starved. */
class Supply {
  readonly feeds: TextFeed[];
  readonly #work: Work;
  readonly #sides: number[];
  readonly #probes: Probe[];

  constructor(work: Work, sides: number[]) {
    const inputs = sides.map((side) => work.inputs[side] as TextInput);
    this.#work = work;
    this.#sides = sides;
    this.feeds = inputs.map(
      (input, index) => new TextFeed(input, work.sides[sides[index]], (feed) => this.#supply(feed)),
    );
    this.#probes = inputs.map(
      ({ blocks, layout }, index) => new Probe(blocks, createScanner(layout, work.sides[sides[index]].key)),
    );
    for (const { blocks } of inputs) blocks.size = work.settings.batchSize;
  }

  async #supply(starved: TextFeed): Promise<void> {
    const { pool, scope } = this.#work;
    for (let patient = true; ; ) {
      while (pool.hasRoom && this.#dispatch(starved, patient));
      if (starved.isReady) return;
      const other = this.feeds.find((feed) => feed !== starved);
      // While another thread has the block that is needed, this one scans a later block.
      if (this.#dispatch(starved, patient)) await (pool.hasThreads ? scope.pause() : starved.queue[0]?.done);
      else if (starved.queue.length > 0) await starved.queue[0].done;
      else if (!starved.poll()) await starved.blocks.source.wait();
      else {
        await Promise.race([other?.blocks.source.wait(), setTimeout(GRACE_MS)]);
        patient = false;
      }
      scope.check();
    }
  }

  #dispatch(starved: TextFeed, patient: boolean): boolean {
    const most = this.#work.pool.hasThreads ? this.#work.settings.threads * 2 + SPARE_BLOCKS : 2;
    const ready = this.feeds.filter((feed) => feed.queue.length < most && feed.poll());
    if (ready.length === 2) {
      this.#dispatchPair();
      return true;
    }
    if (ready.length === 0) return false;
    const [feed] = ready;
    const other = this.feeds.find((each) => each !== feed && !each.blocks.isDone);
    const isUrgent = feed === starved && feed.queue.length === 0;
    if (other && !(isUrgent && (!patient || other.queue.length >= most))) return false;
    this.#dispatchAlone(feed);
    return true;
  }

  #dispatchAlone(feed: TextFeed): void {
    const order = feed.order();
    this.#noteBytes(feed, order.block.length);
    feed.enqueue(order, this.#work.pool.run('scan', this.#sides[this.feeds.indexOf(feed)], order));
  }

  #dispatchPair(): void {
    const ends = alignBlocks(this.#probes[0], this.#probes[1]);
    if (ends.includes(0)) {
      this.#dispatchAlone(this.feeds[ends[0] === 0 ? 1 : 0]);
      return;
    }
    const orders = this.feeds.map((feed, side) => feed.order(ends[side]));
    const result = this.#work.pool.run('sift', orders[0], orders[1]).then(({ sides, dropped }) => {
      this.#work.dropped += dropped;
      return sides;
    });
    for (const [side, feed] of this.feeds.entries()) {
      this.#noteBytes(feed, ends[side]);
      feed.enqueue(
        orders[side],
        result.then((sides) => sides[side]),
      );
    }
  }

  #noteBytes({ blocks }: TextFeed, bytes: number): void {
    this.#work.scope.meter.add(bytes);
    // The pool has been told the size of a file beforehand.
    if (blocks.source.size === undefined) this.#work.pool.expect(bytes);
  }
}
