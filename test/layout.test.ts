import { existsSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { describe, expect, it } from 'vitest';
import { BUILT_IN_RULES } from '../src/core/config/rules.js';
import { packagePath } from '../src/node/package.js';
import { execute } from './support/helpers.js';

const CORE = [
  'base',
  'formats',
  'motion',
  'rig',
  'measure',
  'profile',
  'edit',
  'states',
  'compare',
  'rules',
  'retarget',
  'config',
  'engines',
  'gate',
  'pictures',
  'build',
  'account',
  'carry',
  'export',
  'commands',
];
const FLOW = [...CORE.map((folder) => `core/${folder}/`), 'reporters/', 'web/', 'node/', 'cli/'];

const sources = globSync('*/**/*.ts', { cwd: packagePath('src'), ignore: ['core/index.ts', '**/*.generated.ts'] });
const read = (file) => readFileSync(packagePath('src', file), 'utf8');
const importsOf = (file) => [...read(file).matchAll(/(?:from |import |import\()'([^'\s]+)'/g)].map(([, name]) => name);
const placeOf = (file) => FLOW.findIndex((folder) => file.startsWith(folder));
const linksOf = (file) =>
  importsOf(file)
    .filter((name) => name.startsWith('.'))
    .map((name) => [file, posix.join(posix.dirname(file), name)]);
const links = sources.flatMap(linksOf);

/** The files that import themselves through others, by `[file, target]` pairs. */
function inCircles(pairs) {
  const targets = new Map();
  for (const [file, target] of pairs) targets.set(file, [...(targets.get(file) ?? []), target.replace(/\.js$/, '.ts')]);
  return [...targets.keys()].filter((file) => {
    const reached = new Set(targets.get(file));
    for (const own of reached) for (const target of targets.get(own) ?? []) reached.add(target);
    return reached.has(file);
  });
}

describe('the layout', () => {
  it('has a place for every source file', () => {
    expect(sources.length).toBeGreaterThan(200);
    expect(sources.filter((file) => placeOf(file) < 0)).toEqual([]);
  });

  it('imports only backwards along the flow of data, types included', () => {
    expect(links.length).toBeGreaterThan(1000);
    expect(links.filter(([file, target]) => placeOf(target) > placeOf(file))).toEqual([]);
  });

  it('has no circle of imports, types and late imports included', () => {
    const all = [...links, ...['index.ts', 'testing.ts', 'core/index.ts'].flatMap(linksOf)];
    expect(inCircles(all)).toEqual([]);
    // One import the wrong way round is found, and so is each file of the circle that it closes.
    expect(inCircles([...all, ['cli/flags.ts', 'cli/main.js']])).toEqual(
      expect.arrayContaining(['cli/main.ts', 'cli/program.ts', 'cli/fix.ts', 'cli/flags.ts']),
    );
  });

  it('declares options in the commands’ folders, and only those of printing and serving in the CLI', () => {
    const declared = sources
      .filter((file) => file.startsWith('cli/'))
      .flatMap((file) => [...read(file).matchAll(/(?:option|Option)\(\s*'([^']+)'/g)].map(([, flag]) => flag));
    expect([...new Set(declared)].sort()).toEqual(['--json', '--no-open', '--verbose', '--watch']);
  });

  it('lets only the profile read the words in clips’ names', () => {
    const reads = (file) =>
      /\b(nameOf|nameSays|wordFor|namedMovements|namedSupports|VOCABULARY)\b[^;]*profile\/(clip-name|vocabulary)/.test(
        read(file),
      );
    expect(sources.filter((file) => !file.startsWith('core/profile/') && reads(file))).toEqual([]);
    // A contract names the clips that it requires, and takes no meaning from those names.
    const judging = sources.filter(
      (file) =>
        file.startsWith('core/rules/') && !/clip-contract|leftover-take|state|blend|transition|expose/.test(file),
    );
    expect(judging.length).toBeGreaterThan(30);
    expect(judging.filter((file) => /clip-name|vocabulary|clip\.name/.test(read(file)))).toEqual([]);
  });

  it('leaves severity to the policy', () => {
    const rules = sources.filter((file) => file.startsWith('core/rules/') && !file.includes('/api/'));
    expect(rules.filter((file) => /severity: |blocksIf/.test(read(file)))).toEqual([]);
  });

  it('keeps browser code and Node apart, but for the three.js scene that both draw', () => {
    const isScene = ([file, target]) =>
      file.startsWith('node/render/') && /^web\/(viewport|posed-model|materials|cameras)\./.test(target);
    const outside = links.filter(([file, target]) => target.startsWith('web/') && !file.startsWith('web/'));
    expect(outside.filter((link) => !isScene(link))).toEqual([]);
  });

  it('keeps Node’s modules and native packages out of the core', () => {
    const isNative = (name) => isBuiltin(name) || /^(sharp|tinypool|puppeteer|picocolors)/.test(name);
    expect(sources.filter((file) => file.startsWith('core/') && importsOf(file).some(isNative))).toEqual([]);
  });

  it('compiles the core with neither Node’s globals nor the DOM’s', async () => {
    const tsc = packagePath('node_modules/typescript/bin/tsc');
    expect(await execute(process.execPath, [tsc, '--project', 'tsconfig.core.json'], packagePath())).toMatchObject({
      code: 0,
      stdout: '',
    });
  });

  it('keeps Babylon behind one door', () => {
    expect(sources.filter((file) => read(file).includes('@babylonjs'))).toEqual(['core/formats/fbx/babylon/index.ts']);
  });

  it.each(BUILT_IN_RULES.map(({ id }) => id))('has a source file, a test file and a doc section named %s', (id) => {
    expect(
      [`src/core/rules/${id}.ts`, `src/core/rules/${id}/index.ts`, `test/core/rules/${id}.test.ts`].filter((path) =>
        existsSync(packagePath(path)),
      ),
    ).toHaveLength(2);
    expect(readFileSync(packagePath('docs/rules.md'), 'utf8')).toContain(`\n## ${id}\n`);
  });
});
