import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import asc from 'assemblyscript/asc';
import { build, type Metafile } from 'esbuild';
import { globSync } from 'tinyglobby';

// The engine has no file system, so what it is made of besides its source becomes modules. None is committed.

async function embedKernel(name: string, source: string): Promise<void> {
  const built = `wasm/built/${name}`;
  const flags = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--importMemory'];
  const kernel = await asc.main([source, '-o', `${built}.wasm`, ...flags]);
  if (kernel.error) throw new Error(`${source} did not compile:\n${kernel.stderr}`);
  writeFileSync(`${built}.js`, `export default Uint8Array.of(${readFileSync(`${built}.wasm`).join()});\n`);
  writeFileSync(`${built}.d.ts`, 'declare const bytes: Uint8Array<ArrayBuffer>;\nexport default bytes;\n');
}

/** Draco's decoder with its wasm inside, and without the branch that would read that from disk. */
async function embedDraco(): Promise<Metafile> {
  writeFileSync('wasm/built/draco.d.ts', 'export function createDecoder(): Promise<unknown>;\n');
  const contents = `import create from 'draco3dgltf/draco_decoder_gltf_nodejs.js';
    import wasmBinary from 'draco3dgltf/draco_decoder_gltf.wasm';
    export const createDecoder = () => create({ wasmBinary });`;
  const { metafile } = await build({
    stdin: { contents, resolveDir: '.' },
    outfile: 'wasm/built/draco.js',
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    loader: { '.wasm': 'binary' },
    define: { process: 'undefined', 'globalThis.process': 'undefined', require: 'undefined' },
    metafile: true,
  });
  return metafile;
}

function embedJson(glob: string, name: string, module: string): void {
  const files = globSync(glob, { ignore: '**/*.schema.json' }).sort();
  const table = Object.fromEntries(
    files.map((file) => [basename(file, '.json'), JSON.parse(readFileSync(file, 'utf8'))]),
  );
  writeFileSync(module, `export const ${name}: Record<string, unknown> = ${JSON.stringify(table)};\n`);
}

/** Every file directly in src/core/rules is a rule, and so is every folder with an index, so adding one needs no entry in a list. */
function listRules(): void {
  const files = globSync(['*.ts', '*/index.ts'], { cwd: 'src/core/rules', ignore: '**/*.generated.ts' }).sort();
  const lines = [
    "import type { BuiltInDefinition } from './api/state-rule.js';",
    ...files.map((file, at) => `import rule${at} from './${file.replace(/ts$/, 'js')}';`),
    `export const RULE_FILES: BuiltInDefinition[] = [${files.map((_, at) => `rule${at}`).join(', ')}];\n`,
  ];
  writeFileSync('src/core/rules/built-in.generated.ts', lines.join('\n'));
}

/** Returns what was bundled, for the licence notices. */
export async function embedAll(): Promise<Metafile> {
  embedJson('rig-maps/*.json', 'RIG_MAPS', 'src/core/rig/built-in.generated.ts');
  embedJson('qc-rules/*.json', 'RULE_SETS', 'src/core/config/built-in.generated.ts');
  listRules();
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  writeFileSync('src/core/base/version.generated.ts', `export const VERSION: string = '${version}';\n`);
  await embedKernel('skin', 'wasm/skin.ts');
  await embedKernel('raster', 'wasm/raster/index.ts');
  return embedDraco();
}
