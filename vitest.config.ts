import { defineConfig } from 'vitest/config';
import { INFLATE } from './scripts/bundling.js';

export default defineConfig({
  resolve: { alias: [INFLATE] },
  test: {
    include: ['test/**/*.test.ts'],
    // Tests that start the CLI or a browser are slow on a busy machine, and none is about speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    isolate: false,
    maxWorkers: 2,
    server: { deps: { inline: [/fbxBinaryParser/] } },
  },
});
