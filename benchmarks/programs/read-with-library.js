// Reads Parquet files or workbooks with a ready library, and fails unless they hold COUNT rows. Arguments: COUNT FILE...

async function parquetRows(path) {
  const { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } = await import('hyparquet');
  const { compressors } = await import('hyparquet-compressors');
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  let count = 0;
  // A row group at a time, which is faster than holding every row.
  for (const group of metadata.row_groups) {
    const range = { rowStart: count, rowEnd: count + Number(group.num_rows) };
    count += (await parquetReadObjects({ file, metadata, compressors, ...range })).length;
  }
  return count;
}

async function sheetRows(path) {
  const { readSheet } = await import('read-excel-file/node');
  return (await readSheet(path)).length - 1;
}

const [expected, ...paths] = process.argv.slice(2);
let count = 0;
for (const path of paths) count += await (path.endsWith('.xlsx') ? sheetRows(path) : parquetRows(path));
if (count !== Number(expected)) throw new Error(`Read ${count} rows, expected ${expected}`);
