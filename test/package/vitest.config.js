import { defineConfig } from 'vitest/config';

// Apart from the other tests, as it installs from the npm registry.
export default defineConfig({ test: { include: ['test/package/*.install.js'], testTimeout: 900_000 } });
