// Runs SQL in an in-memory DuckDB. CommonJS, because the package loads faster that way. Arguments: SQL

const { DuckDBInstance } = require('@duckdb/node-api');

DuckDBInstance.create()
  .then((instance) => instance.connect())
  .then((connection) => connection.run(process.argv[2]));
