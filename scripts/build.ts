import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { appendFileSync, chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build, type Plugin } from 'esbuild';
import { globSync } from 'tinyglobby';
import { INFLATE } from './bundling.js';
import { embedAll } from './embed.js';
import { inputsOf, noticesFor } from './notices.js';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
rmSync('dist', { recursive: true, force: true });

const embedded = await embedAll();

const inflate: Plugin = {
  name: 'inflate',
  setup: (bundler) => bundler.onResolve({ filter: INFLATE.find }, () => ({ path: INFLATE.replacement })),
};

const results = await Promise.all([
  build({
    entryPoints: {
      cli: 'src/cli/main.ts',
      index: 'src/index.ts',
      testing: 'src/testing.ts',
      worker: 'src/node/worker.ts',
    },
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
      inflate,
    ],
  }),
  // Whole in itself, so that a user's bundler has nothing to resolve, and needs no plugin or polyfill.
  build({
    entryPoints: { index: 'src/core/index.ts' },
    outdir: 'dist/core',
    bundle: true,
    splitting: true,
    format: 'esm',
    target: 'es2022',
    metafile: true,
    // Only glTF-Transform's NodeIO names these, and it is shaken out.
    external: ['node:*'],
    // The validator is compiled Dart, which knows its types by their constructors' names. This pins them as text.
    keepNames: true,
    plugins: [inflate],
  }),
  build({
    entryPoints: { 'sheet-page': 'src/web/sheet/page.ts', 'report-page': 'src/web/main.ts' },
    outdir: 'dist/browser',
    bundle: true,
    minify: true,
    target: 'es2022',
    metafile: true,
  }),
  build({
    entryPoints: ['src/web/drop/worker.ts'],
    outfile: 'dist/browser/drop-worker.js',
    write: false,
    bundle: true,
    minify: true,
    target: 'es2022',
    metafile: true,
    external: ['node:*'],
    keepNames: true,
    plugins: [inflate],
  }),
]);
writeFileSync('dist/cli.js', `#!/usr/bin/env node\n${readFileSync('dist/cli.js', 'utf8')}`);
chmodSync('dist/cli.js', 0o755);

// Bundled packages travel with their licences: in the package, and in each page.
const metafiles = results.map(({ metafile }) => metafile);
writeFileSync(
  'dist/THIRD-PARTY-NOTICES.txt',
  noticesFor([embedded, ...metafiles].flatMap((metafile) => inputsOf(metafile))),
);
const page = 'dist/browser/report-page.js';
const pageNotices = noticesFor(metafiles.flatMap((metafile) => inputsOf(metafile, page)));
// A page's parser turns CRLF into LF, which would break the hash by which its policy allows the script.
appendFileSync(page, `/*!\n${pageNotices.replace(/\r\n?/g, '\n').replace(/\*\/|<[/!]/g, ' ')}\n*/\n`);

// The licences of what the worker holds are packed with it.
const [worker] = results[3].outputFiles;
const workerScript = `${worker.text}/*!\n${noticesFor(inputsOf(results[3].metafile)).replaceAll('*/', ' ')}\n*/\n`;
const code = { script: readFileSync(page, 'utf8'), style: readFileSync('dist/browser/report-page.css', 'utf8') };
const { dropPage } = await import('../src/reporters/html.js');
writeFileSync('dist/studio.html', dropPage(code, gzipSync(workerScript).toString('base64')));

const hash = createHash('sha256').update(manifest.version);
for (const file of globSync(['dist/**', 'qc-rules/*', 'rig-maps/*']).sort()) hash.update(readFileSync(file));
writeFileSync('dist/build-id', hash.digest('hex'));

execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.types.json'], {
  stdio: 'inherit',
});
