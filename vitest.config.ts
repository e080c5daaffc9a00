import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Tests that start the CLI or a browser are slow on a busy machine, and none is about speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    isolate: false,
    maxWorkers: 2,
    // Tests warm many functions for a moment each, so less inlining and fewer collections save a sixth of their CPU time.
    execArgv: [
      '--max-inlined-bytecode-size=30',
      '--no-turbo-inline-array-builtins',
      '--no-turbo-loop-peeling',
      '--max-semi-space-size=64',
    ],
  },
});
