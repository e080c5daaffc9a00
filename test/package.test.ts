import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import { globSync } from 'tinyglobby';
import { describe, expect, it } from 'vitest';
import { generatedFiles } from '../scripts/generated.js';
import * as core from '../src/core/index.js';
import * as api from '../src/index.js';
import { packagePath } from '../src/node/package.js';
import * as testing from '../src/testing.js';
import { execute, hero, scratch } from './support/helpers.js';

const read = (path) => readFileSync(packagePath(path), 'utf8');

describe('the package', () => {
  it('exports these and no more', () => {
    expect(Object.keys(api).sort()).toEqual([
      'MotionQcError',
      'build',
      'check',
      'convert',
      'defineRule',
      'diff',
      'edit',
      'fix',
      'init',
      'inspect',
      'map',
      'measure',
      'merge',
      'pack',
      'retarget',
      'rules',
    ]);
    expect(Object.keys(core).sort()).toEqual(['MotionQcError', 'checkBytes', 'defineRule']);
    expect(Object.keys(testing)).toEqual(['testRule']);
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
    const reached = new Set(['index', 'core/index', 'testing'].map((entry) => `dist/types/${entry}.d.ts`));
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
      [
        ...read(file).matchAll(
          /(?:^import (?:.* from )?|await import\(|importModule\(|= __require\()"((?:@[\w-]+\/)?\w[\w:-]*)/gm,
        ),
      ].map(([, name]) => name),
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

  it('has a core that judges in Node too, as it is built', async () => {
    const folder = scratch({
      'hero.glb': await hero('Idle'),
      'use.mjs': `import { readFileSync } from 'node:fs';
        import { checkBytes } from '${pathToFileURL(packagePath('dist/core/index.js'))}';
        console.log((await checkBytes([{ name: 'hero.glb', bytes: readFileSync('hero.glb') }])).verdict);`,
    });
    expect(await execute(process.execPath, ['use.mjs'], folder.path())).toMatchObject({ stdout: 'pass\n' });
  });

  it('has generated files that are current', () => {
    for (const [path, text] of Object.entries(generatedFiles()))
      expect(read(path) === text, `${path}: run "npm run generate"`).toBe(true);
  });

  it('documents every error code', () => {
    const codes = [...read('src/core/base/errors.ts').matchAll(/'([A-Z_]{4,})'/g)].map(([, code]) => code);
    expect(codes.filter((code) => !read('docs/errors.md').includes(`\`${code}\``))).toEqual([]);
  });

  it('has types that a strict TypeScript user can compile a rule and a call against', async () => {
    const folder = scratch({
      'package.json': { type: 'module' },
      'tsconfig.json': {
        compilerOptions: { strict: true, module: 'nodenext', target: 'es2023', noEmit: true, types: [] },
      },
      'use.ts': `import { defineRule, fix, type RuleDefinition } from 'motionqc';
        import { checkBytes } from 'motionqc/core';
        import { testRule } from 'motionqc/testing';
        const rule: RuleDefinition<{ most: number }> = defineRule({
          id: 'long', summary: '', defaults: { most: 1 },
          check: ({ clip, options }) => clip.frames > options.most ? [{ severity: 'error', message: '', hint: '' }] : [],
          repair: { apply: ({ edit, options }) => edit.trim(0, options.most) },
        });
        const whole = defineRule({ id: 'whole', summary: '', scope: 'file', check: ({ file }) => ({ skipped: file.path }) });
        testRule(whole, {}, () => {});
        const verdicts: string[] = [(await checkBytes([], { plugins: [rule] })).verdict, (await fix('a')).verdict];
        // @ts-expect-error
        await fix('a', { dryrun: true });`,
    });
    mkdirSync(folder.path('node_modules'));
    symlinkSync(packagePath(), folder.path('node_modules/motionqc'), 'junction');
    expect(
      await execute(process.execPath, [packagePath('node_modules/typescript/bin/tsc')], folder.path()),
    ).toMatchObject({ code: 0, stdout: '' });
  });
});
