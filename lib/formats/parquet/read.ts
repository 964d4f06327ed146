import {
  type ColumnMetaData,
  type FileMetaData,
  parquetMetadataAsync,
  parquetSchema,
  type SchemaTree,
} from 'hyparquet';
import { badFile, damagedFile, quote } from '../../errors.js';
import { MAX_COLUMNS, tooManyColumns } from '../../limits.js';
import { compileBuilder } from '../../values/compile.js';
import { repeatedName } from '../../values/names.js';
import type { Format } from '../format.js';
import type { ObjectBatch } from '../input.js';
import { type Seekable, seekable } from '../seekable.js';
import { columnRuns } from './column.js';

const BATCH_VALUES = 4096;

export const read: Format['read'] = async (bytes, { tempDir }, { scope }) => {
  const file = await seekable(bytes, tempDir, scope);
  const { metadata, schema } = await readFooter(file).catch((cause) =>
    Promise.reject(damagedFile('Parquet file', cause)),
  );
  const columns = schema.children.map(({ element }) => element.name);
  if (columns.length > MAX_COLUMNS) throw tooManyColumns();
  const twice = repeatedName(columns);
  if (twice !== undefined) throw badFile(`two columns are named ${quote(twice)}. Rename one of them.`);
  const batches = readBatches(file, metadata, schema, columns);
  return {
    layout: { kind: 'objects', columns },
    typed: true,
    stored: true,
    unit: 'row',
    columns,
    async read() {
      await scope.breathe();
      try {
        return batches.next().value;
      } catch (cause) {
        throw damagedFile('Parquet file', cause);
      }
    },
  };
};

async function readFooter(file: Seekable) {
  const slice = (start: number, end = file.size) => file.slice(start, end).buffer as ArrayBuffer;
  const metadata = await parquetMetadataAsync({ byteLength: file.size, slice }, { geoparquet: false });
  // Some writers leave the total at 0, so only a shortfall is damage.
  const rows = metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
  if (!(rows >= Number(metadata.num_rows))) throw new Error('its row groups lack some of its rows');
  return { metadata, schema: parquetSchema(metadata) };
}

function* readBatches(
  file: Seekable,
  metadata: FileMetaData,
  schema: SchemaTree,
  columns: string[],
): Generator<ObjectBatch> {
  const build = compileBuilder(columns);
  const values: unknown[] = [];
  const batchRows = Math.ceil(BATCH_VALUES / columns.length);
  for (const group of metadata.row_groups) {
    const count = Number(group.num_rows);
    const chunks = new Map(columns.map((name): [string, ColumnMetaData[]] => [name, []]));
    for (const { meta_data: chunk } of group.columns) if (chunk) chunks.get(chunk.path_in_schema[0])?.push(chunk);
    const cursors = [...chunks.values()].map(
      (leaves, at) => new ValueCursor(columnRuns(file, schema, schema.children[at], leaves, count)),
    );
    for (let left = count; left > 0; left -= batchRows) {
      const rows = new Array(Math.min(left, batchRows));
      for (let row = 0; row < rows.length; row++) {
        for (let column = 0; column < cursors.length; column++) values[column] = cursors[column].next();
        rows[row] = build(values);
      }
      yield { rows };
    }
  }
}

class ValueCursor {
  readonly #runs: Iterator<ArrayLike<unknown>>;
  #run: ArrayLike<unknown> = [];
  #at = 0;

  constructor(runs: Iterator<ArrayLike<unknown>>) {
    this.#runs = runs;
  }

  next(): unknown {
    if (this.#at === this.#run.length) {
      this.#run = this.#runs.next().value;
      this.#at = 0;
      if (!this.#run?.length) throw new Error('a column ends too soon');
    }
    return this.#run[this.#at++] ?? null;
  }
}
