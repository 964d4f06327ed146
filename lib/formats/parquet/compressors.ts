import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import type { Compressors } from 'hyparquet';
import { decompressLz4Raw, compressors as packaged } from 'hyparquet-compressors';

/** Node's gzip and Brotli are faster than the package's, which also checks no checksum and pads a short page. */
export const compressors: Compressors = {
  ...packaged,
  GZIP: (input, length) => gunzipSync(input, { maxOutputLength: length + 1 }),
  BROTLI: (input, length) => brotliDecompressSync(input, { maxOutputLength: length + 1 }),
  // The package fails on an empty page, such as the dictionary of a column of nulls.
  LZ4_RAW: (input, length) => (length === 0 ? new Uint8Array() : decompressLz4Raw(input, length)),
};
