import { fileURLToPath } from 'node:url';

/** Babylon's inflater, and the one that replaces it in the build and in the tests. */
export const INFLATE = {
  find: /^\.\/zlibInflate\.js$/,
  replacement: fileURLToPath(new URL('../src/core/formats/fbx/babylon/inflate.ts', import.meta.url)),
};
