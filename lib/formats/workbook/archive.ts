import { pipeline, Readable } from 'node:stream';
import { TextDecoder } from 'node:util';
import { crc32, createInflateRaw } from 'node:zlib';
import yauzl from 'yauzl';
import { checkInflation } from '../../limits.js';
import type { Seekable } from '../seekable.js';
import { encrypted } from './table.js';

const READ_BYTES = 64 * 1024;
/** yauzl would inflate 16 KB at a time, and handing those between threads costs more than inflating them. */
const INFLATE_BYTES = 96 * 1024;

/** Reads the text of one file in a zip archive, in pieces. Damage is thrown by the end at the latest. */
export type Part = () => AsyncIterable<string>;

/** The parts of an archive, by their paths in lower case. */
export async function openArchive(file: Seekable): Promise<Map<string, Part>> {
  const reader = new (class extends yauzl.RandomAccessReader {
    override _readStreamForRange = (start: number, end: number) =>
      Readable.from(slices(file, start, end), { objectMode: false });
  })();
  const zip = await yauzl.fromRandomAccessReaderPromise(reader, file.size, { autoClose: false });
  const parts = new Map<string, Part>();
  for await (const entry of zip.eachEntry()) {
    parts.set(entry.fileName.toLowerCase(), () => textOf(zip, entry));
  }
  return parts;
}

function* slices(file: Seekable, start: number, end: number): Generator<Buffer> {
  for (let at = start; at < Math.min(end, file.size); at += READ_BYTES)
    yield file.slice(at, Math.min(at + READ_BYTES, end));
}

async function* textOf(zip: yauzl.ZipFile, entry: yauzl.Entry): AsyncGenerator<string> {
  if (entry.isEncrypted()) throw encrypted();
  checkInflation(entry.compressedSize, entry.uncompressedSize);
  const decoder = new TextDecoder('utf-8', { fatal: true });
  const stored = await zip.openReadStreamPromise(entry, { decodeFileData: false });
  const inflate = () => pipeline(stored, createInflateRaw({ chunkSize: INFLATE_BYTES }), () => {});
  let checksum = 0;
  let size = 0;
  for await (const chunk of entry.compressionMethod === 0 ? stored : inflate()) {
    size += chunk.length;
    if (size > entry.uncompressedSize) throw new Error(`${entry.fileName} is longer than it says`);
    checksum = crc32(chunk, checksum);
    yield decoder.decode(chunk, { stream: true });
  }
  if (checksum !== entry.crc32) throw new Error(`${entry.fileName} fails its checksum`);
}
