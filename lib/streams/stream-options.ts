import type { ReadableStream } from 'node:stream/web';
import { positiveInteger } from '../engine/options/option-checks.js';
import type { EngineOptions } from '../engine/options/options.js';
import { badOption, oneOf } from '../errors.js';
import type { FormatName, ReadOptions } from '../formats/format.js';
import { formatNamed } from '../formats/registry.js';
import { isObject } from '../values/fields.js';
import { BYTES_HIGH_WATER_MARK, type PortSettings, ROWS_HIGH_WATER_MARK } from './port.js';

/** An input given as an option. With `format`, it gives bytes or text in place of rows. */
export type Rows<Row> =
  Iterable<Row> | AsyncIterable<Row> | ReadableStream<Row> | Iterable<Uint8Array | string> | AsyncIterable<Uint8Array>;

export interface StreamOptions<Port extends string = string> extends Omit<ReadOptions, 'format'> {
  /** Makes inputs take bytes in this format: all of them, or those named. */
  format?: FormatName | Partial<Record<Port, FormatName>>;
  /** Counts rows, or bytes on an input with a `format`. Where there is such an input, one number sets only those. */
  highWaterMark?: number | Partial<Record<Port, number>>;
  /** Ports that overflow to disk in place of pushing back: all of them, or those named. */
  overflow?: boolean | readonly Port[];
  signal?: AbortSignal;
}

export type HubOptions = StreamOptions & Pick<EngineOptions, 'codec' | 'tempDir'>;

export function checkStreamOptions(
  { format, highWaterMark, overflow, signal }: HubOptions,
  inputs: readonly string[],
  outputs: readonly string[],
): void {
  const ports = [...inputs, ...outputs];
  if (isObject(format)) for (const port of Object.keys(format)) oneOf('A port in "format"', port, inputs);
  if (isObject(highWaterMark)) for (const port in highWaterMark) oneOf('A port in "highWaterMark"', port, ports);
  if (overflow && overflow !== true) for (const port of [overflow].flat()) oneOf('A port in "overflow"', port, ports);
  if (signal && !('aborted' in Object(signal))) throw badOption('"signal" must be an AbortSignal.');
}

/** How an input's bytes are read. Undefined if it takes objects. */
export function readOptionsOf(options: HubOptions, port: string): ReadOptions | undefined {
  const format = (isObject(options.format) ? options.format[port] : options.format) ?? undefined;
  if (format === undefined) return undefined;
  formatNamed(format);
  return { ...options, format };
}

export function portSettings(options: HubOptions, name: string, takesBytes: boolean): PortSettings {
  const { highWaterMark, overflow, format, codec, tempDir } = options;
  const given = isObject(highWaterMark) ? highWaterMark[name] : takesBytes || !format ? highWaterMark : undefined;
  const usual = takesBytes ? BYTES_HIGH_WATER_MARK : ROWS_HIGH_WATER_MARK;
  return {
    name,
    objectMode: !takesBytes,
    highWaterMark: positiveInteger('highWaterMark', given ?? usual),
    overflow: overflow === true || [overflow].flat().includes(name),
    codec,
    tempDir,
  };
}
