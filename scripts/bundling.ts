import { fileURLToPath } from 'node:url';

/** Babylon's inflater, and the native one that replaces it in the build and in the tests. */
export const INFLATE = {
  find: /^\.\/zlibInflate\.js$/,
  replacement: fileURLToPath(new URL('../src/formats/fbx/babylon/inflate.ts', import.meta.url)),
};
