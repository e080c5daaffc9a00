import { readFile } from 'node:fs/promises';
import { type Plugin, transform } from 'esbuild';

/**
 * The validator is compiled Dart, which knows its types by their constructors' names, and bundlers rename those. This pins
 * them as text. Doing so for the whole bundle would slow down every closure of our own.
 */
export const validatorNames: Plugin = {
  name: 'validator-names',
  setup: (bundler) =>
    bundler.onLoad({ filter: /gltf_validator\.dart\.js$/ }, async ({ path }) => ({
      contents: (await transform(await readFile(path), { keepNames: true })).code,
    })),
};
