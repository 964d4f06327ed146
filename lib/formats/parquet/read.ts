import { type FileMetaData, parquetMetadataAsync, parquetSchema, type SchemaTree } from 'hyparquet';
import { badFile, damagedFile, quote } from '../../errors.js';
import { MAX_COLUMNS, tooManyColumns } from '../../limits.js';
import type { Fields } from '../../values/fields.js';
import type { Format } from '../format.js';
import type { ObjectBatch } from '../input.js';
import { rowMaker } from '../row-maker.js';
import { type Seekable, seekable } from '../seekable.js';
import { columnRuns } from './column.js';

const BATCH_VALUES = 8192;

export const read: Format['read'] = async (bytes, { tempDir }, { scope }) => {
  const file = await seekable(bytes, tempDir, scope);
  const { metadata, schema } = await readFooter(file).catch((cause) =>
    Promise.reject(damagedFile('Parquet file', cause)),
  );
  const columns = schema.children.map(({ element }) => element.name);
  if (columns.length > MAX_COLUMNS) throw tooManyColumns();
  const twice = columns.toSorted().find((name, at, sorted) => name === sorted[at - 1]);
  if (twice !== undefined) throw badFile(`two columns are named ${quote(twice)}. Rename one of them.`);
  const batches = readBatches(file, metadata, schema, columns);
  return {
    layout: { kind: 'objects' },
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
  return { metadata, schema: parquetSchema(metadata) };
}

function* readBatches(
  file: Seekable,
  metadata: FileMetaData,
  schema: SchemaTree,
  columns: string[],
): Generator<ObjectBatch> {
  const makeRow = rowMaker(columns);
  const batchRows = Math.ceil(BATCH_VALUES / columns.length);
  for (const group of metadata.row_groups) {
    const fillers = schema.children.map((column) =>
      filler(column.element.name, columnRuns(file, schema, column, group)),
    );
    for (let left = Number(group.num_rows); left > 0; left -= batchRows) {
      const rows = Array.from({ length: Math.min(left, batchRows) }, makeRow);
      for (const fill of fillers) fill(rows);
      yield { rows };
    }
  }
}

/** Returns what puts a column's next values in rows. */
function filler(name: string, runs: Iterator<ArrayLike<unknown>>): (rows: Fields[]) => void {
  let run: ArrayLike<unknown> = [];
  let at = 0;
  return (rows) => {
    for (const row of rows) {
      if (at === run.length) {
        run = runs.next().value;
        at = 0;
        if (!run?.length) throw new Error(`the column ${quote(name)} ends too soon`);
      }
      row[name] = run[at++] ?? null;
    }
  };
}
