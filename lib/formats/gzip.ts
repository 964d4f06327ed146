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
  let inflated = 0;
  try {
    // A failure on the way in destroys the inflater, and so is thrown here.
    for await (const chunk of pipeline(chunksOf(bytes), inflater, () => {})) {
      inflated += chunk.length;
      checkInflation(inflater.bytesWritten, inflated);
      yield chunk;
    }
  } catch (cause) {
    throw damagedFile('gzip file', cause);
  }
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
