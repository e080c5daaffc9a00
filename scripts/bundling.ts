import { fileURLToPath } from 'node:url';
import type { Plugin } from 'esbuild';

/** Babylon's inflater, and the one that replaces it in the build and in the tests. */
export const INFLATE = {
  find: /^\.\/zlibInflate\.js$/,
  replacement: fileURLToPath(new URL('../src/core/formats/fbx/babylon/inflate.ts', import.meta.url)),
};

export const inflate: Plugin = {
  name: 'inflate',
  setup: (bundler) => bundler.onResolve({ filter: INFLATE.find }, () => ({ path: INFLATE.replacement })),
};
