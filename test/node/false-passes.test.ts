import { rmSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createCharacter } from '../../fixtures/character.js';
import { matchesPath } from '../../src/core/base/globs.js';
import { loadConfig } from '../../src/core/config/config.js';
import { writeGlb } from '../../src/core/formats/gltf/io.js';
import { check, merge } from '../../src/index.js';
import { discover } from '../../src/node/discover.js';
import { nodePlatform } from '../../src/node/platform.js';
import { asGltf, execute, hero, workingFolder } from '../support/helpers.js';

const QUIET = { sheets: false, html: false, cache: false, jobs: 1 };
const tiny = (recipes, mesh = 'tiny') => writeGlb(createCharacter(recipes, { mesh }));
const sunk = { act: 'Walk', defect: 'sunk', amount: 0.1 };
const [good, bad, bare] = [await hero('Walk'), await hero(sunk), await tiny(['Walk'], false)];
const body = asGltf(await hero());
const bodyGltf = { ...body.json, buffers: [{ ...body.json.buffers[0], uri: 'body.bin' }] };

/** The body's buffer with its joints' inverse bind matrices shuffled, or as it is. */
function bodyBin(isBroken) {
  const bin = Buffer.from(body.bin);
  const { bufferView, byteOffset = 0 } = body.json.accessors[body.json.skins[0].inverseBindMatrices];
  const start = (body.json.bufferViews[bufferView].byteOffset ?? 0) + byteOffset;
  // The left foot's skin goes 40 cm down.
  if (isBroken)
    for (const slot of [12, 13])
      bin.writeFloatLE(bin.readFloatLE(start + slot * 64 + 52) - 0.4, start + slot * 64 + 52);
  return bin;
}

/** A scratch folder that is the working folder, and a git repository once `commit` is called. */
function project(files) {
  const folder = workingFolder(files);
  const git = (...args) =>
    execute(
      'git',
      ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'protocol.file.allow=always', ...args],
      folder.path(),
    );
  const commit = async (at = '.') => {
    for (const args of [['init'], ['add', '.'], ['commit', '--no-gpg-sign', '-m', 'work']])
      await git('-C', at, ...args);
  };
  return { ...folder, git, commit };
}

const failed = (report) => report.files.filter(({ verdict }) => verdict === 'fail').map(({ path }) => path);

describe('after any edits to a project', () => {
  const config = {
    extends: './rules.json',
    plugins: ['./plugin.mjs'],
    overrides: [
      { files: 'clips/bare.glb', mesh: 'art/body.gltf' },
      { files: 'clips/hero.glb', requiredClips: ['Walk'] },
    ],
  };
  const accepted = {
    version: 1,
    findings: [
      { file: 'clips/old.glb', clip: 'Walk', rule: 'ground-penetration', severity: 'error', value: 0.2, unit: 'm' },
    ],
  };
  /** Each file's content when sound, and when it makes the gate fail. Null deletes it. */
  const STATES = {
    'clips/hero.glb': [good, null],
    'clips/other.glb': [good, bad],
    'clips/exported.glb': [good, bad],
    'art/body.bin': [bodyBin(false), bodyBin(true)],
    'motionqc.config.json': [config, { ...config, floor: 0.5 }],
    'rules.json': [{}, { rules: { 'character-size': { height: 1 } } }],
    'limit.mjs': ['export const most = 9;', 'export const most = 0.5;'],
    'base.json': [accepted, { version: 1, findings: [] }],
  };

  it('--changed, the cache and merged shards fail whatever a plain run fails', async () => {
    const folder = project({
      ...Object.fromEntries(Object.entries(STATES).map(([name, [sound]]) => [name, sound])),
      'clips/old.glb': bad,
      'clips/bare.glb': bare,
      'art/body.gltf': bodyGltf,
      '.gitignore': 'exported.glb\nout/\n.motionqc-cache\n',
      'plugin.mjs': `import { most } from './limit.mjs';
        export default { id: 'long', summary: '', check: ({ clip }) => clip.duration > most ? [{ severity: 'error', message: 'long' }] : [] };`,
    });
    await folder.commit();
    const run = (options) => check('clips', { ...QUIET, baseline: 'base.json', out: 'out/run', ...options });
    expect([
      (await run({ cache: true })).verdict,
      (await run({ changed: 'HEAD' })).files.map(({ path }) => path),
    ]).toEqual(['pass', ['clips/exported.glb']]);
    await run({ shard: { index: 1, count: 2 }, out: 'out/early' });

    const names = Object.keys(STATES);
    const edit = fc.tuple(fc.constantFrom(...names), fc.integer({ min: 0, max: 1 }));
    const singles = names.map((name) => [[[name, 1]]]);
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { minLength: 2, maxLength: 6 }), async (edits) => {
        const states = new Map([...names.map((name) => [name, 0]), ...edits]);
        for (const [name, state] of states) {
          if (STATES[name][state] === null) rmSync(name, { force: true });
          else folder.write(name, STATES[name][state]);
        }
        const isBroken = [...states.values()].includes(1);
        const plain = await run();
        expect(plain.verdict).toBe(isBroken ? 'fail' : 'pass');
        for (const options of [{ changed: 'HEAD' }, { cache: true }])
          expect(failed(await run(options))).toEqual(failed(plain));
        await run({ shard: { index: 2, count: 2 }, out: 'out/late', cache: true });
        const merged = merge(['out/early', 'out/late'], { html: false, out: 'out/merged' });
        if (isBroken) await expect(merged).rejects.toThrow(/different runs/);
        else expect((await merged).verdict).toBe('pass');
      }),
      { seed: 20, numRuns: singles.length + 2, examples: singles, endOnFailure: true },
    );
  });
});

describe('--changed', () => {
  it('sees a file in a submodule, and a change to the reference skeleton', async () => {
    const folder = project({ 'art/hero.glb': good, 'own.glb': good, 'rig/body.glb': await hero() });
    await folder.commit('art');
    await folder.git('init');
    await folder.git('submodule', 'add', './art');
    await folder.commit();
    const checked = async () =>
      (await check(['art', 'own.glb'], { ...QUIET, changed: 'HEAD', skeleton: 'rig/body.glb' })).files.map(
        ({ path }) => path,
      );
    expect(await checked()).toEqual([]);
    folder.write('art/hero.glb', bad);
    expect(await checked()).toEqual(['art/hero.glb']);
    folder.write('rig/body.glb', bare);
    expect(await checked()).toEqual(['art/hero.glb', 'own.glb']);
  });
});

describe('merge', () => {
  it('refuses shards whose files have changed since', async () => {
    const folder = project({ 'hero.glb': good });
    await check('hero.glb', { ...QUIET, shard: { index: 1, count: 1 }, out: 'part' });
    folder.write(
      'hero.glb',
      `version https://git-lfs.github.com/spec/v1\noid sha256:${nodePlatform.sha256(good)}\nsize 1\n`,
    );
    expect((await merge('part', { html: false })).verdict).toBe('pass');
    folder.write('hero.glb', bad);
    await expect(merge('part', { html: false })).rejects.toThrow(/stale: hero.glb/);
  });
});

describe('a baseline', () => {
  const glitch = (frame, joint) => hero({ act: 'Idle', defect: 'limbSpin', amount: 90, frame, joint });

  it('accepts a fault only where it was', async () => {
    const folder = project({ 'hero.glb': await glitch(12, 'upperarm_l') });
    const verdict = async (more) => (await check('hero.glb', { ...QUIET, baseline: 'base.json', ...more })).verdict;
    expect([await verdict({ updateBaseline: true }), folder.json('base.json').version]).toEqual(['pass', 2]);
    folder.write('hero.glb', await glitch(40, 'upperarm_l'));
    expect(await verdict()).toBe('fail');
    // Version 1 recorded no place.
    folder.write('base.json', {
      version: 1,
      findings: folder.json('base.json').findings.map(({ place, ...entry }) => entry),
    });
    expect(await verdict()).toBe('pass');
  });

  it('loses no entry when several runs update it at once', async () => {
    const names = ['a.glb', 'b.glb', 'c.glb'];
    const folder = project(Object.fromEntries(names.map((name) => [name, bad])));
    await Promise.all(
      names.map((name) => check(name, { ...QUIET, baseline: 'base.json', updateBaseline: true, out: `out/${name}` })),
    );
    expect([...new Set(folder.json('base.json').findings.map(({ file }) => file))]).toEqual(names);
  });
});

describe('globs', () => {
  it.each([
    ['*.glb', 'B.GLB'],
    ['clips (old)/*.glb', 'clips (old)/a.glb'],
    ['*/walk (1)*', 'clips/walk (1) copy.glb'],
    ['clips\\*.glb', 'clips/a.glb'],
    ['h\u00e9ros/*.glb', 'he\u0301ros/a.glb'],
  ])('%s matches %s, as an input and in the config', async (glob, name) => {
    const folder = project({ [name]: 'x', 'x/y/z.fbx': 'x' });
    expect(discover([glob], await loadConfig(nodePlatform))).toEqual([name]);
    expect([name, 'x/y/z.fbx'].map((path) => matchesPath(glob, folder.path(), folder.path(path)))).toEqual([
      true,
      false,
    ]);
  });

  it('start at the config with a slash, and let a later one take a file back', () => {
    const matched = (globs, initially) =>
      ['a.glb', 'in/a.glb', 'in/b.glb'].filter((path) => matchesPath(globs, '/top', `/top/${path}`, initially));
    expect([matched('/a.glb'), matched(['in', '!b.glb'], false), matched('!b.glb', false), matched('!in')]).toEqual([
      ['a.glb'],
      ['in/a.glb'],
      [],
      ['a.glb'],
    ]);
  });

  it('that match nothing draw a warning, as does a file with no clips; a link that leads nowhere fails', async () => {
    project({
      'hero.glb': good,
      'body.glb': await hero(),
      'motionqc.config.json': {
        loops: 'Wlak',
        overrides: [
          { files: 'heor.glb', kind: 'loop' },
          { files: 'hero.glb', clips: 'Walk', kind: 'loop' },
        ],
      },
    });
    const report = await check('.', QUIET);
    expect(report.notices.map(({ message }) => message)).toEqual([
      expect.stringContaining('heor.glb'),
      expect.stringContaining('Wlak'),
    ]);
    expect(report.files[0].warnings).toMatchObject([{ code: 'NO_CLIPS' }]);
    symlinkSync('absent.glb', 'link.glb');
    expect(failed(await check('.', QUIET))).toEqual(['link.glb']);
  });
});
