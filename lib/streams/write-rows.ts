import { type Readable, Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { TAB } from '../batch/ascii.js';
import { flatten } from '../engine/output/events.js';
import { badOption, locate, quote } from '../errors.js';
import { DelimitedEncoder } from '../formats/delimited/encoder.js';
import { type Destination, fileDestination, streamDestination } from '../formats/destination.js';
import type { WriteOptions } from '../formats/format.js';
import type { Original, Reform } from '../formats/in-place.js';
import { FORMAT_NAMES, formatNamed, formatOfPath } from '../formats/registry.js';
import { isSameFile } from '../formats/same-file.js';
import { Sink, writeFailure } from '../formats/sink.js';
import { isChange } from '../values/change.js';
import { toRow } from './chunks.js';
import { OPENED, sinkLinks } from './links.js';
import { type Callback, ROWS_HIGH_WATER_MARK } from './port.js';

/**
 * Writes rows to a file, which appears whole or not at all, or to a stream of bytes, which it ends.
 * In a tabular format, a Change becomes a flat row after a first column `_change`.
 * `like` is a `readRows` stream whose delimiter is to be kept, and the rest of its form if its file is the one written.
 */
export function writeRows(to: string | URL | Writable, options: WriteOptions & { like?: Readable } = {}): Writable {
  const target = to instanceof URL ? fileURLToPath(to) : to;
  const path = typeof target === 'string' ? target : undefined;
  if (path === undefined && typeof (target as Writable)?.write !== 'function') {
    throw badOption('writeRows needs a path or a Writable. For a web stream, give Writable.fromWeb(stream).');
  }
  const format = options.format ?? formatOfPath(path ?? '');
  if (!format) {
    throw badOption(
      `nothing says how to write ${path ? quote(path) : 'the stream'}. Set "format" to one of: ${FORMAT_NAMES.join(', ')}.`,
    );
  }
  const encoder = formatNamed(format).encoder(options);
  const delimited = encoder instanceof DelimitedEncoder ? encoder : undefined;
  let reform: Promise<Reform | undefined> | undefined;
  options.like?.once(OPENED, (original: Original) => {
    const { layout } = original.input;
    const isInPlace = isSameFile(path, original.path);
    // Tabs would turn another file from CSV into TSV.
    const keepsDelimiter = isInPlace || (layout.kind === 'delimited' && layout.delimiter !== TAB);
    if (options.delimiter === undefined && keepsDelimiter) delimited?.imitate(layout);
    if (!isInPlace) return;
    reform = import('../formats/in-place.js').then(({ reformOf }) => reformOf(original, delimited?.dialect));
    reform.catch((error) => writer.destroy(locate(error, { file: path }) as Error));
  });
  const open = () =>
    typeof target === 'string'
      ? reforming(fileDestination(target), () => reform)
      : streamDestination(target, (cause) => writer.destroy(writeFailure(path, cause)));
  const sink = new Sink(encoder, open, path, (error) => writer.destroy(error));

  function write(chunk: unknown, _encoding: unknown, callback: Callback): void {
    try {
      const row = toRow(chunk);
      encoder.write(encoder.tabular && isChange(row) ? flatten(row) : row);
    } catch (error) {
      callback(locate(error, { file: path }) as Error);
      return;
    }
    sink.flushSoon();
    if (sink.isFull) sink.flush().then(() => callback(), callback);
    else callback();
  }

  const writer: Writable = new Writable({
    objectMode: true,
    highWaterMark: ROWS_HIGH_WATER_MARK,
    construct(callback) {
      sink.open();
      callback();
    },
    write,
    final: (callback) => void sink.finish().then(() => callback(), callback),
    destroy(error, callback) {
      sink.close(error ?? undefined);
      callback(error);
    },
  });
  writer.on('pipe', (from: Readable) => sinkLinks.set(from, { writer, sink }));
  writer.on('unpipe', (from: Readable) => sinkLinks.get(from)?.writer === writer && sinkLinks.delete(from));
  return writer;
}

/** `reform` is asked at each write, as an output is opened before its input. */
function reforming(file: Destination, reform: () => Promise<Reform | undefined> | undefined): Destination {
  return { ...file, write: async (rows) => file.write((await reform())?.(rows) ?? rows) };
}
