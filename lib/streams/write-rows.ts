import { type Readable, Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { afterNames } from '../engine/events.js';
import { codeColumnClash } from '../engine/flat-rows.js';
import { badOption, quote, RowdiffError } from '../errors.js';
import { DelimitedEncoder } from '../formats/delimited/encoder.js';
import { fileDestination, streamDestination } from '../formats/destination.js';
import type { WriteOptions } from '../formats/format.js';
import type { Layout } from '../formats/input.js';
import { FORMAT_NAMES, formatNamed, formatOfPath } from '../formats/registry.js';
import { Sink } from '../formats/sink.js';
import { CHANGE_COLUMN, type Change, isChange } from '../values/change.js';
import { type Fields, isObject } from '../values/fields.js';
import { type Callback, OPENED, sinkLinks } from './port.js';

/**
 * Writes rows to a file, which appears whole or not at all, or to a stream of bytes, which it ends.
 * In a tabular format, a Change becomes a flat row after a first column `_change`.
 * `like` is a `readRows` stream whose delimiter is to be kept.
 */
export function writeRows(to: string | URL | Writable, options: WriteOptions & { like?: Readable } = {}): Writable {
  const target = to instanceof URL ? fileURLToPath(to) : to;
  const path = typeof target === 'string' ? target : undefined;
  const format = options.format ?? formatOfPath(path ?? '');
  if (!format) {
    throw badOption(
      `nothing says how to write ${path ? quote(path) : 'the stream'}. Set "format" to one of: ${FORMAT_NAMES.join(', ')}.`,
    );
  }
  const encoder = formatNamed(format).encoder(options);
  if (options.delimiter === undefined && encoder instanceof DelimitedEncoder) {
    options.like?.once(OPENED, (layout: Layout) => encoder.imitate(layout));
  }
  const open = () => (typeof target === 'string' ? fileDestination(target) : streamDestination(target));
  const sink = new Sink(encoder, open, path, (error) => writer.destroy(error));

  function write(row: Fields, _encoding: unknown, callback: Callback): void {
    try {
      if (!isObject(row) || Array.isArray(row) || row instanceof Uint8Array) {
        throw new RowdiffError('BAD_ROW', 'expected an object. Give each row as one, with a member for each column.', {
          file: path,
        });
      }
      encoder.write(encoder.tabular && isChange(row) ? flatten(row) : row);
    } catch (error) {
      callback(error as Error);
      return;
    }
    sink.flushSoon();
    if (sink.isFull) sink.flush().then(() => callback(), callback);
    else callback();
  }

  const writer: Writable = new Writable({
    objectMode: true,
    highWaterMark: 256,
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

function flatten(change: Change): Fields {
  const row = change.after ?? change.before;
  if (Object.hasOwn(row, CHANGE_COLUMN)) throw codeColumnClash(CHANGE_COLUMN);
  const names = afterNames.get(change);
  const cells = names
    ? Object.fromEntries(Object.entries(row).map(([name, cell]) => [names.get(name) ?? name, cell]))
    : row;
  return { [CHANGE_COLUMN]: change.type, ...cells };
}
