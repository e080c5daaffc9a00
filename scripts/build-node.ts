import { readFileSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { validatorPlugin } from './validator-plugin.js';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Only a few of @gltf-transform/functions are taken, without the image libraries that the rest loads. */
const unusedImages: Plugin = {
  name: 'unused-images',
  setup: (bundler) => bundler.onResolve({ filter: /^ndarray/ }, () => ({ external: true, sideEffects: false })),
};

const FOR_NODE = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  metafile: true,
  mainFields: ['module', 'main'],
  // zod is a dependency only for its types.
  external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => name !== 'zod'),
  // As an ES module, fdir loads picomatch from the disk at every start. As CommonJS it takes the bundled one.
  alias: { fdir: './node_modules/fdir/dist/index.cjs' },
  plugins: [unusedImages, validatorPlugin],
} satisfies BuildOptions;

async function buildModules(entryPoints: Record<string, string>, splitting: boolean): Promise<Metafile> {
  const { metafile } = await build({
    ...FOR_NODE,
    entryPoints,
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    splitting,
    format: 'esm',
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    define: { __filename: 'import.meta.url' },
  });
  return metafile;
}

/** A script for src/node/bundle.ts: one function, all in ASCII, that is handed the means to load packages. */
async function buildScript(name: string, entry: string): Promise<Metafile> {
  const { metafile, outputFiles } = await build({
    ...FOR_NODE,
    entryPoints: [entry],
    write: false,
    format: 'iife',
    globalName: 'bundle',
    banner: { js: '(function (require, importModule, __filename) {' },
    footer: { js: 'return bundle; })' },
    define: { 'import.meta.url': '__filename' },
  });
  const script = outputFiles[0].text
    .replace(/(?<![\w.])import\(/g, 'importModule(')
    .replace(/[\x80-\uffff]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`);
  writeFileSync(`dist/${name}.bundle.js`, script);
  return metafile;
}

/** The library is ES modules. The command and the workers, which start afresh on every run, are cached scripts. */
export function buildForNode(): Promise<Metafile[]> {
  return Promise.all([
    buildModules({ index: 'src/index.ts', testing: 'src/testing.ts' }, true),
    buildModules({ cli: 'src/cli/main.ts', worker: 'src/node/worker.ts' }, false),
    buildScript('cli', 'src/cli/program.ts'),
    buildScript('engine', 'src/node/tasks/all.ts'),
  ]);
}
