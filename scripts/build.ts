import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { INFLATE } from './bundling.js';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
rmSync('dist', { recursive: true, force: true });

// The kernel becomes a module of bytes, so that the engine needs no file system.
const kernel = await asc.main([
  'wasm/skin.ts',
  '-o',
  'wasm/built/skin.wasm',
  '-O3',
  '--enable',
  'simd',
  '--runtime',
  'stub',
  '--importMemory',
]);
if (kernel.error) throw new Error(`The wasm kernel did not compile:\n${kernel.stderr}`);
writeFileSync('wasm/built/skin.js', `export default Uint8Array.of(${readFileSync('wasm/built/skin.wasm').join()});\n`);
writeFileSync('wasm/built/skin.d.ts', 'declare const bytes: Uint8Array<ArrayBuffer>;\nexport default bytes;\n');

const results = await Promise.all([
  build({
    entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts', worker: 'src/worker.ts' },
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    metafile: true,
    // Each package costs every thread some 10 ms to resolve, so those of plain JavaScript are dev dependencies, and bundled.
    // zod stays a dependency for its types.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    define: { __filename: 'import.meta.url' },
    mainFields: ['module', 'main'],
    external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter((name) => name !== 'zod'),
    plugins: [
      {
        // Only `resample` is taken from @gltf-transform/functions, without the image libraries that the rest loads.
        name: 'unused-images',
        setup: (bundler) => bundler.onResolve({ filter: /^ndarray/ }, () => ({ external: true, sideEffects: false })),
      },
      {
        name: 'inflate',
        setup: (bundler) => bundler.onResolve({ filter: INFLATE.find }, () => ({ path: INFLATE.replacement })),
      },
    ],
  }),
  build({
    entryPoints: { 'sheet-page': 'src/viewer/sheet-page.ts', 'report-page': 'src/viewer/report/main.ts' },
    outdir: 'dist/browser',
    bundle: true,
    minify: true,
    target: 'es2022',
    metafile: true,
  }),
]);
writeFileSync('dist/cli.js', `#!/usr/bin/env node\n${readFileSync('dist/cli.js', 'utf8')}`);
chmodSync('dist/cli.js', 0o755);

// Bundled packages travel with their licences.
const bundled = new Set(
  results.flatMap(({ metafile }) =>
    Object.keys(metafile.inputs).flatMap((path) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []),
  ),
);
const notices = [...bundled].sort().map((name) => {
  const files = globSync(`node_modules/${name}/{licen[cs]e,notice}*`, { caseSensitiveMatch: false });
  return [
    `${name} ${JSON.parse(readFileSync(`node_modules/${name}/package.json`, 'utf8')).version}`,
    ...files.map((file) => readFileSync(file, 'utf8')),
  ].join('\n\n');
});
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices.join(`\n\n${'-'.repeat(80)}\n\n`));

const hash = createHash('sha256').update(manifest.version);
for (const file of globSync(['dist/**', 'qc-rules/*', 'rig-maps/*']).sort()) hash.update(readFileSync(file));
writeFileSync('dist/build-id', hash.digest('hex'));

execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.types.json'], {
  stdio: 'inherit',
});
