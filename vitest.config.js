import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    // These need the operators' own files or a browser; `.ci/run` runs them.
    exclude: ['test/upstream', 'test/browser'],
    globalSetup: 'test/support/setup.js',
    // Most test files spend their time waiting for an API server, which takes half a gigabyte.
    maxWorkers: 3,
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
