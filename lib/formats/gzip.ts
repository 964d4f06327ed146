import { pipeline, Writable } from 'node:stream';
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

/** Compresses into `file`. It finishes once all is written there, and leaves the commit to the caller. */
export function gzipInto(file: Destination): Writable {
  const deflater = createGzip({ chunkSize: CHUNK_BYTES });
  const writer = new Writable({
    write: (chunk, _encoding, callback) => void deflater.write(chunk, callback),
    final(callback) {
      deflater.end();
      copied.then(() => callback(), callback);
    },
    destroy(error, callback) {
      deflater.destroy();
      callback(error);
    },
  });
  const copied = (async () => {
    for await (const chunk of deflater.iterator({ destroyOnReturn: false })) await file.write(chunk);
  })();
  copied.catch((error) => writer.destroy(error));
  return writer;
}
