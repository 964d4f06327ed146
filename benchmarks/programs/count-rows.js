// Turns every row of a CSV file into an object, and fails unless there are COUNT. Arguments: READER_URL FILE COUNT

const [reader, path, expected] = process.argv.slice(2);
const { read } = await import(reader);

let count = 0;
await read(path, (row) => {
  // Using the row keeps the compiler from leaving out its allocation.
  globalThis.lastRow = row;
  count++;
});
if (count !== Number(expected)) throw new Error(`Read ${count} rows, expected ${expected}`);
