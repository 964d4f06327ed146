import { Page } from '../batch/page.js';
import { RecordCursor } from '../batch/records.js';
import { END, ROW, type Step, WAIT } from '../batch/row.js';
import { locate } from '../errors.js';
import type { BlockReader } from '../formats/blocks.js';
import type { TextInput } from '../formats/input.js';
import { faultError } from '../formats/scanner.js';
import type { Side } from '../merge/side.js';
import type { Filled, Order } from './tasks.js';
import type { Feed } from './work.js';

interface Pending {
  filled?: Filled;
  done: Promise<void>;
}

/** The records of a text input in its own order, from blocks that tasks have scanned. */
export class TextFeed extends RecordCursor implements Feed {
  starved = false;
  readonly blocks: BlockReader;
  /** Blocks that have been handed out and not yet used up, in order. */
  readonly queue: Pending[] = [];
  readonly #side: Side;
  readonly #supply: (feed: TextFeed) => Promise<void>;
  readonly #free: Page[] = [];
  #current: { page: Page; filled: Filled } | undefined;
  #firstLine: number;

  /** `supply` resolves when the feed is ready. */
  constructor(input: TextInput, side: Side, supply: (feed: TextFeed) => Promise<void>) {
    super();
    this.blocks = input.blocks;
    this.#firstLine = input.firstLine;
    this.#side = side;
    this.#supply = supply;
  }

  get isReady(): boolean {
    return this.queue.length > 0 ? this.queue[0].filled !== undefined : this.blocks.isDone;
  }

  async refill(): Promise<void> {
    await this.#supply(this);
    this.starved = false;
  }

  /** Whether a block is on offer. */
  poll(): boolean {
    try {
      return this.blocks.poll();
    } catch (error) {
      throw locate(error, this.#side.place);
    }
  }

  /** Takes the block on offer, up to `end`. Pass the order and its result to `enqueue`. */
  order(end?: number): Order {
    const block = this.blocks.take(end);
    return { block, out: (this.#free.pop() ?? Page.allocate(block.length * 2)).span(0) };
  }

  enqueue({ block }: Order, result: Promise<Filled>): void {
    const pending: Pending = {
      done: result.then((filled) => {
        pending.filled = filled;
        this.blocks.release(block);
      }),
    };
    // A failure is thrown to whoever comes to wait for this block.
    pending.done.catch(() => {});
    this.queue.push(pending);
  }

  protected turnPage(): Step {
    if (this.#current) {
      const { page, filled } = this.#current;
      if (filled.fault) throw faultError(filled.fault, this.#firstLine, this.#side.place);
      this.#firstLine += filled.lines;
      this.#free.push(page);
      this.#current = undefined;
      this.queue.shift();
    }
    const filled = this.queue[0]?.filled;
    if (!filled) {
      this.starved = !this.isReady;
      return this.starved ? WAIT : END;
    }
    const page = new Page(filled.records);
    this.#current = { page, filled };
    this.#side.see(filled.names);
    this.open(page, 0, page.length, this.#firstLine);
    return ROW;
  }
}
