import { defineConfig } from 'vitest/config';

// Apart from the other tests, as it needs Java and PySpark.
export default defineConfig({ test: { include: ['test/spark/*.spark.js'], testTimeout: 300_000 } });
