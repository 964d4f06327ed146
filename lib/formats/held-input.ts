import type { Codec } from '../batch/pack.js';
import { Page } from '../batch/page.js';
import { locate } from '../errors.js';
import type { Scope } from '../scope.js';
import { SpillQueue } from '../spill/queue.js';
import { RowQueue } from '../spill/row-queue.js';
import type { Fields } from '../values/fields.js';
import { BlockReader } from './blocks.js';
import { type Input, isText, type ObjectInput, type TextInput } from './input.js';
import { blockParser } from './objects.js';
import { streamedBytes } from './streamed-bytes.js';

export interface Storage {
  /** The budget of the whole job. */
  memory?: number;
  tempDir?: string;
  codec?: Codec;
}

type See = (row: Fields) => void;

const MEMORY_SHARE = 1 / 16;

/** Reads an input to its end, and shows each row to `see`. The input then gives the same rows again, from a queue. */
export function holdInput(input: Input, storage: Storage, scope: Scope, see: See = () => {}): Promise<void> {
  const queue = SpillQueue.within(scope, (storage.memory ?? 0) * MEMORY_SHARE, storage.tempDir);
  if (isText(input)) return holdText(input, queue, scope, see);
  return holdObjects(input, new RowQueue(queue, storage.codec), scope, see);
}

async function holdText(input: TextInput, queue: SpillQueue, scope: Scope, see: See): Promise<void> {
  const { blocks } = input;
  const parse = blockParser(input);
  for (let block = await blocks.next(true); block; block = await blocks.next(true)) {
    await scope.breathe();
    for (const row of parse(block).rows) see(row);
    queue.push(new Page(block));
    blocks.release(block);
  }
  async function* replay(): AsyncGenerator<Buffer> {
    while (!queue.isEmpty) yield Buffer.from(queue.shift().used());
  }
  input.blocks = new BlockReader(streamedBytes(replay(), scope));
  input.blocks.boundaries = blocks.boundaries;
}

async function holdObjects(input: ObjectInput, held: RowQueue, scope: Scope, see: See): Promise<void> {
  let count = 0;
  for (let batch = await input.read(); batch; batch = await input.read()) {
    await scope.breathe();
    for (const [index, row] of batch.rows.entries()) {
      count++;
      const line = batch.lines?.[index] ?? count;
      try {
        see(row);
        held.push(row, line);
      } catch (error) {
        throw locate(error, { line, unit: input.unit });
      }
    }
  }
  input.read = async () => {
    scope.check();
    return held.shift();
  };
}
