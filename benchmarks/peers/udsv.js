import { closeSync, openSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { inferSchema, initParser } from 'udsv';

/** Emits each row of a CSV file as an object of strings, with null for an empty cell. `names` stands in for a header. */
export function read(path, emit, names) {
  let parser;
  const onRow = (row) => void emit(row);
  for (const chunk of textChunks(path)) {
    parser ??= textParser(names ? `${names}\n` : chunk, names ? 0 : 1);
    parser.chunk(chunk, parser.typedObjs, onRow);
  }
  parser?.end();
}

/** uDSV is fastest on small blocking reads: a file stream or larger chunks both slow it down. */
function* textChunks(path) {
  const file = openSync(path, 'r');
  const bytes = Buffer.alloc(1 << 16);
  const decoder = new StringDecoder();
  try {
    for (let size = readSync(file, bytes); size > 0; size = readSync(file, bytes)) {
      yield decoder.write(bytes.subarray(0, size));
    }
  } finally {
    closeSync(file);
  }
}

function textParser(start, headerRows) {
  const schema = inferSchema(start, { col: ',', row: '\n', encl: '"' });
  for (const column of schema.cols) column.type = 's';
  return initParser({ ...schema, skip: headerRows });
}
