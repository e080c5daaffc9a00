import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { appendFileSync, chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { buildForNode } from './build-node.js';
import { embedAll } from './embed.js';
import { inputsOf, noticesFor } from './notices.js';
import { validatorPlugin } from './validator-plugin.js';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
rmSync('dist', { recursive: true, force: true });

const embedded = await embedAll();

const [forNode, ...forBrowsers] = await Promise.all([
  buildForNode(),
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
    plugins: [validatorPlugin],

    // In Node the validator requires "url", which an ES module cannot. It does without, if it thinks itself in webpack.
    define: { __webpack_require__: 'true', __non_webpack_require__: 'Object' },
  }),
  build({
    entryPoints: { 'report-page': 'src/web/main.ts' },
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
    plugins: [validatorPlugin],
  }),
]);
writeFileSync('dist/cli.js', `#!/usr/bin/env node\n${readFileSync('dist/cli.js', 'utf8')}`);
chmodSync('dist/cli.js', 0o755);

// Bundled packages travel with their licences: in the package, and in each page.
const metafiles = [...forNode, ...forBrowsers.map(({ metafile }) => metafile)];
writeFileSync(
  'dist/THIRD-PARTY-NOTICES.txt',
  noticesFor([embedded, ...metafiles].flatMap((metafile) => inputsOf(metafile))),
);
const page = 'dist/browser/report-page.js';
const pageNotices = noticesFor(metafiles.flatMap((metafile) => inputsOf(metafile, page)));
// A page's parser turns CRLF into LF, which would break the hash by which its policy allows the script.
appendFileSync(page, `/*!\n${pageNotices.replace(/\r\n?/g, '\n').replace(/\*\/|<[/!]/g, ' ')}\n*/\n`);

// The licences of what the worker holds are packed with it.
const [worker] = forBrowsers[2].outputFiles;
const workerScript = `${worker.text}/*!\n${noticesFor(inputsOf(forBrowsers[2].metafile)).replaceAll('*/', ' ')}\n*/\n`;
const code = { script: readFileSync(page, 'utf8'), style: readFileSync('dist/browser/report-page.css', 'utf8') };
const { dropPage } = await import('../src/reporters/html.js');
writeFileSync('dist/studio.html', dropPage(code, gzipSync(workerScript).toString('base64')));

const hash = createHash('sha256').update(version);
for (const file of globSync(['dist/**', 'qc-rules/*', 'rig-maps/*']).sort()) hash.update(readFileSync(file));
writeFileSync('dist/build-id', hash.digest('hex'));

execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.types.json'], {
  stdio: 'inherit',
});
