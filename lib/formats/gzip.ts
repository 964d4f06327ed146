import { pipeline, Writable } from 'node:stream';
import { pipeline as piped } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { damagedFile } from '../errors.js';
import { checkInflation } from '../limits.js';
import { type ByteSource, chunksOf } from './bytes.js';
import type { Destination } from './destination.js';

/** zlib works off the main thread, and comes back to it for each chunk: large ones keep it busy. */
const CHUNK_BYTES = 2 ** 20;

export async function* gunzip(bytes: ByteSource): AsyncGenerator<Buffer> {
  const inflater = createGunzip({ chunkSize: CHUNK_BYTES });
  const tail = watchTail(bytes);
  let inflated = 0;
  try {
    // A failure on the way in destroys the inflater, and so is thrown here.
    for await (const chunk of pipeline(chunksOf(tail), inflater, () => {})) {
      inflated += chunk.length;
      checkInflation(inflater.bytesWritten, inflated);
      yield chunk;
    }
    // zlib takes a zero after a member for padding, and passes over all that follows.
    for await (const _ of chunksOf(tail)) if (tail.dataEnd > inflater.bytesWritten) break;
    if (tail.dataEnd > inflater.bytesWritten) throw new Error('more data follows its end');
  } catch (cause) {
    throw damagedFile('gzip file', cause);
  }
}

/** The same bytes. `dataEnd` is the position after the last one read that is not zero. */
function watchTail(bytes: ByteSource): ByteSource & { dataEnd: number } {
  let position = 0;
  return {
    dataEnd: 0,
    get ended() {
      return bytes.ended;
    },
    wait: () => bytes.wait(),
    read(page, most) {
      const count = bytes.read(page, most);
      const last = page.bytes.subarray(page.length - count, page.length).findLastIndex(Boolean);
      if (last >= 0) this.dataEnd = position + last + 1;
      position += count;
      return count;
    },
  };
}

/** What is written to `input` reaches `file` compressed. Once `input` has ended, `copied` says when all is there. */
export function gzipInto(file: Destination): { input: Writable; copied: Promise<void> } {
  const input = createGzip({ chunkSize: CHUNK_BYTES });
  const output = new Writable({ write: (chunk, _encoding, done) => void file.write(chunk).then(() => done(), done) });
  const copied = piped(input, output);
  // A failure also destroys `input`, whose writer hears of it.
  copied.catch(() => {});
  return { input, copied };
}
