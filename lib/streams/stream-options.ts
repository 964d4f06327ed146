import type { ReadableStream } from 'node:stream/web';
import { positiveInteger } from '../engine/option-checks.js';
import type { EngineOptions } from '../engine/options.js';
import { oneOf } from '../errors.js';
import type { FormatName, ReadOptions } from '../formats/format.js';
import { formatNamed } from '../formats/registry.js';
import type { PortSettings } from './port.js';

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

export type HubOptions = StreamOptions & Pick<EngineOptions, 'codec' | 'tempDir' | 'sorted'>;

// From the sweep in benchmarks/: larger ones gain nothing.
const OBJECTS_HIGH_WATER_MARK = 256;
const BYTES_HIGH_WATER_MARK = 2 ** 20;

export function checkPortNames(
  { format, highWaterMark, overflow }: HubOptions,
  inputs: readonly string[],
  outputs: readonly string[],
): void {
  const ports = [...inputs, ...outputs];
  if (typeof format === 'object') for (const port of Object.keys(format)) oneOf('A port in "format"', port, inputs);
  if (typeof highWaterMark === 'object')
    for (const port of Object.keys(highWaterMark)) oneOf('A port in "highWaterMark"', port, ports);
  if (typeof overflow === 'object') for (const port of overflow) oneOf('A port in "overflow"', port, ports);
}

/** How an input's bytes are read. Undefined if it takes objects. */
export function readOptionsOf(options: HubOptions, port: string): ReadOptions | undefined {
  const format = typeof options.format === 'object' ? options.format[port] : options.format;
  if (format === undefined) return undefined;
  formatNamed(format);
  return { ...options, format };
}

export function portSettings(options: HubOptions, name: string, takesBytes: boolean): PortSettings {
  const { highWaterMark, overflow = false, format, codec, tempDir } = options;
  const given =
    typeof highWaterMark === 'object' ? highWaterMark[name] : takesBytes || !format ? highWaterMark : undefined;
  return {
    name,
    highWaterMark: positiveInteger(
      'highWaterMark',
      given ?? (takesBytes ? BYTES_HIGH_WATER_MARK : OBJECTS_HIGH_WATER_MARK),
    ),
    overflow: typeof overflow === 'boolean' ? overflow : overflow.includes(name),
    codec,
    tempDir,
  };
}
