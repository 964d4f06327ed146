import { type Codec, pack, unpack } from '../batch/pack.js';
import { Page } from '../batch/page.js';
import { Row } from '../batch/row.js';
import { locate } from '../errors.js';
import { MAX_COLUMNS, tooManyColumns } from '../limits.js';
import type { Scope } from '../scope.js';
import { SpillQueue } from '../spill/queue.js';
import type { Fields } from '../values/fields.js';
import { Mixture } from '../values/mixture.js';
import { BlockReader } from './blocks.js';
import { createScanner } from './decoder.js';
import { type Input, isText, type ObjectInput, type TextInput } from './input.js';
import { faultError } from './scanner.js';
import { streamedBytes } from './streamed-bytes.js';

/** What each column holds, by name, in the order in which the columns come up. */
export type Census = Map<string, Mixture>;

interface Storage {
  memory: number;
  tempDir?: string;
  codec?: Codec;
}

const MEMORY_SHARE = 1 / 16;
/** The columns share this. */
const MOST_LITERALS = 100_000;

function countRow(census: Census, row: Fields): void {
  for (const name of Object.keys(row)) {
    if (!census.has(name)) census.set(name, new Mixture());
    census.get(name)?.see(row[name], MOST_LITERALS / census.size);
  }
  if (census.size > MAX_COLUMNS) throw tooManyColumns();
}

/** Looks at every row of an input. They wait in a temporary file, from which the input then gives them again. */
export async function takeCensus(input: Input, { memory, tempDir, codec }: Storage, scope: Scope): Promise<Census> {
  const census: Census = new Map();
  const queue = new SpillQueue(memory * MEMORY_SHARE, tempDir);
  scope.defer(() => queue.close());
  await (isText(input) ? holdText(input, census, queue, scope) : holdObjects(input, census, queue, scope, codec));
  return census;
}

async function holdText(input: TextInput, census: Census, queue: SpillQueue, scope: Scope): Promise<void> {
  const { blocks } = input;
  const scanner = createScanner(input.layout, { fields: [] });
  const row = new Row();
  let { firstLine } = input;
  for (let block = await blocks.next(true); block; block = await blocks.next(true)) {
    await scope.breathe();
    scanner.open(block);
    while (scanner.next(row)) countRow(census, scanner.object(row));
    if (scanner.fault) throw faultError(scanner.fault, firstLine);
    firstLine += scanner.line;
    queue.push(new Page(block));
    blocks.release(block);
  }
  async function* replay(): AsyncGenerator<Buffer> {
    while (!queue.isEmpty) yield Buffer.from(queue.shift().used());
  }
  input.blocks = new BlockReader(streamedBytes(replay(), scope));
  input.blocks.boundaries = blocks.boundaries;
}

/** A batch is held as a line for each row, and a last one for their places. */
async function holdObjects(
  input: ObjectInput,
  census: Census,
  queue: SpillQueue,
  scope: Scope,
  codec?: Codec,
): Promise<void> {
  const page = Page.allocate();
  let count = 0;
  for (let batch = await input.read(); batch; batch = await input.read()) {
    await scope.breathe();
    page.length = 0;
    for (const [index, row] of batch.rows.entries()) {
      count++;
      try {
        countRow(census, row);
        page.appendString(`${pack(row, codec)}\n`);
      } catch (error) {
        throw locate(error, { line: batch.lines?.[index] ?? count, unit: input.unit });
      }
    }
    page.appendString(JSON.stringify({ lines: batch.lines }));
    queue.push(page);
  }
  input.read = async () => {
    scope.check();
    if (queue.isEmpty) return undefined;
    const texts = queue.shift().used().toString().split('\n');
    return { ...JSON.parse(texts.pop() as string), rows: texts.map((text) => unpack(text, codec)) };
  };
}
