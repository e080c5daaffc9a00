import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { describe, expect, it } from 'vitest';
import { generatedFiles } from '../scripts/generated.js';
import { packagePath } from '../src/base/package.js';
import * as api from '../src/index.js';
import { hero, scratch } from './support/helpers.js';

const read = (path) => readFileSync(packagePath(path), 'utf8');

describe('the package', () => {
  it('exports these and no more', () => {
    expect(Object.keys(api).sort()).toEqual(['MotionQcError', 'check', 'defineRule']);
  });

  it('checks from code, and throws only for a fault of the run', async () => {
    const folder = scratch({ 'hero.glb': await hero('Walk'), 'empty.fbx': '' });
    const report = await api.check(folder.path(), {
      out: folder.path('out'),
      sheets: false,
      html: false,
      cache: false,
    });
    expect(report.files.map(({ verdict }) => verdict)).toEqual(['fail', 'pass']);
    await expect(api.check(folder.path('absent'))).rejects.toSatisfy(
      (error) => error instanceof api.MotionQcError && error.code === 'NO_FILES',
    );
  });

  it('has types that need no package but its dependencies', () => {
    const reached = new Set(['dist/types/index.d.ts']);
    const packages = new Set();
    for (const file of reached) {
      for (const [, name] of read(file).matchAll(/(?:from |import\()["']([^"']+)["']/g)) {
        if (name.startsWith('.')) reached.add(posix.join(posix.dirname(file), name.replace(/\.js$/, '.d.ts')));
        else packages.add(name);
      }
    }
    expect([...packages]).toEqual(['zod']);
  });

  it('loads no package that it does not depend on', () => {
    const { dependencies, peerDependencies } = JSON.parse(read('package.json'));
    const loaded = globSync('dist/{.,chunks}/*.js', { cwd: packagePath() }).flatMap((file) =>
      [...read(file).matchAll(/(?:^import (?:.* from )?|await import\()"((?:@[\w-]+\/)?\w[\w:-]*)/gm)].map(
        ([, name]) => name,
      ),
    );
    expect(loaded).toContain('sharp');
    expect(loaded.filter((name) => !isBuiltin(name) && !(name in { ...dependencies, ...peerDependencies }))).toEqual(
      [],
    );
  });

  it('warns of a --loop that matches no clip', async () => {
    const folder = scratch({ 'hero.glb': await hero('Walk') });
    const { notices } = await api.check(folder.path(), {
      out: folder.path('out'),
      sheets: false,
      html: false,
      cache: false,
      loops: ['walk', 'Wlak'],
    });
    expect(notices).toEqual([{ code: 'NO_SUCH_CLIP', message: expect.stringContaining('Wlak') }]);
  });

  it('has generated files that are current', () => {
    for (const [path, text] of Object.entries(generatedFiles()))
      expect(read(path) === text, `${path}: run "npm run generate"`).toBe(true);
  });

  it('documents every error code', () => {
    const codes = [...read('src/base/errors.ts').matchAll(/'([A-Z_]{4,})'/g)].map(([, code]) => code);
    expect(codes.filter((code) => !read('docs/errors.md').includes(`\`${code}\``))).toEqual([]);
  });

  it('imports only backwards along the flow of data', () => {
    const order = [
      'base',
      'formats',
      'motion',
      'rig',
      'measure',
      'rules',
      'edit',
      'retarget',
      'report',
      'viewer',
      'render',
      'gate',
      'tools',
      'cli',
    ];
    const forwards = globSync('*/**/*.ts', { cwd: packagePath('src') }).flatMap((file) =>
      [...read(`src/${file}`).matchAll(/^(?:import|export) (?!type)[^;']*'(\.[^']+)'|import\('(\.[^']+)'\)/gm)]
        .map(([, direct, lazy]) => posix.join(posix.dirname(file), direct ?? lazy))
        .filter((target) => order.indexOf(target.split('/')[0]) > order.indexOf(file.split('/')[0]))
        .map((target) => `${file} -> ${target}`),
    );
    expect(forwards).toEqual([]);
  });

  it('keeps Node out of the engine, and Babylon behind one door', () => {
    const holding = (pattern, text) =>
      globSync(pattern, { cwd: packagePath() }).filter((file) => read(file).includes(text));
    expect([holding('src/motion/*', "'node:"), holding('src/**/*.ts', '@babylonjs')]).toEqual([
      [],
      ['src/formats/fbx/babylon/index.ts'],
    ]);
  });
});
