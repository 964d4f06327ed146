import { defineConfig } from 'vitest/config';

const limits = { testTimeout: 60_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { ...limits, name: 'core', include: ['test/**/*.test.js'], exclude: ['test/db/**'] } },
      // The servers start only in a run that has one of these files.
      { test: { ...limits, name: 'db', include: ['test/db/**/*.test.js'], globalSetup: 'test/db/support/setup.js' } },
    ],
  },
});
