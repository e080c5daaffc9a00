import { existsSync, readdirSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { bvhClip } from '../../fixtures/bvh.js';
import { configFileOf } from '../../src/core/config/places.js';
import * as motionqc from '../../src/index.js';
import { planBuild } from '../../src/node/build/plan.js';
import { configFor } from '../../src/node/config-for.js';
import { nodePlatform } from '../../src/node/platform.js';
import { execute, hero, QUICK, scratch, workingFolder } from '../support/helpers.js';

// What a user wrote is obeyed or refused.

const { build, check, convert, diff, edit, fix, inspect, map, measure, pack, retarget } = motionqc;
const CONFIG = 'motionqc.config.json';
const QUIET = { sheets: false, html: false, cache: false, jobs: 1 };
const chosenConfig = async (options, inputs) => configFileOf(nodePlatform, await configFor(options, inputs));
const [walk, idle, sunk] = [
  await hero('Walk'),
  await hero('Idle'),
  await hero({ act: 'Walk', defect: 'sunk', amount: 0.1 }),
];
const recipeOf = (clips) => ({ version: 1, body: 'hero.glb', clips, tiers: { a: { out: 'dist/a.glb' } } });

describe('a config over the inputs', () => {
  it.each([
    ['check', () => check('game', QUIET)],
    ['check from the top', () => check('.', QUIET)],
    ['check of a glob', () => check('**/*.glb', QUIET)],
    ['check of a project', () => check([], { ...QUIET, project: 'game' })],
    ['convert', () => convert('game', { out: 'glb' })],
    ['inspect', () => inspect('game')],
    ['fix', () => fix('game/art/hero.glb')],
    ['edit', () => edit('game/art/hero.glb', { out: 'x.glb', mirror: true })],
    ['map', () => map('game/art/hero.glb')],
    ['measure', () => measure('game/art/hero.glb')],
    ['pack', () => pack('game')],
    ['retarget', () => retarget('wave.bvh', { to: 'game/art/hero.glb' })],
    ['diff', () => diff('wave.bvh', 'game/art/hero.glb')],
    ['build', () => build('game/art/r.json')],
  ])('is read by %s', async (_, run) => {
    workingFolder({ [`game/${CONFIG}`]: { flor: 1 }, 'game/art/hero.glb': walk, 'game/art/r.json': recipeOf() });
    await expect(run()).rejects.toThrow('unknown key "flor"');
  });

  it('decides the verdict, with the baseline beside it', async () => {
    const folder = workingFolder({ [`game/${CONFIG}`]: { requiredClips: ['Death'] }, 'game/hero.glb': walk });
    expect((await check('game', QUIET)).verdict).toBe('fail');
    process.chdir('game');
    await check('.', { ...QUIET, updateBaseline: true });
    process.chdir(folder.path());
    expect((await check('game', QUIET)).verdict).toBe('pass');
  });

  it.each([
    ['the working folder has one too', { [CONFIG]: {} }],
    ['other files have another', { [`more/${CONFIG}`]: {}, 'more/a.glb': '' }],
    ['other files have none', { 'a.glb': '' }],
    ['it holds another', { [`game/inner/${CONFIG}`]: {}, 'game/inner/a.glb': '' }],
  ])('is refused by name if %s, until one is chosen', async (_, files) => {
    const folder = workingFolder({ [`game/${CONFIG}`]: {}, 'game/hero.glb': '', ...files });
    await expect(configFor({}, ['.'])).rejects.toThrow(`game/${CONFIG}`);
    expect(await chosenConfig({ config: `game/${CONFIG}` }, ['.'])).toBe(folder.path(`game/${CONFIG}`));
  });

  it.each([{ ignore: 'game' }, { extends: `./game/${CONFIG}` }])('gives way to a config with %j', async (own) => {
    const folder = workingFolder({ [`game/${CONFIG}`]: {}, 'game/hero.glb': '', [CONFIG]: own });
    expect(await chosenConfig({}, ['.'])).toBe(folder.path(CONFIG));
  });

  it('outside the working folder counts only in a folder that was named', async () => {
    const other = scratch({ [CONFIG]: {}, 'hero.glb': '' });
    workingFolder();
    const found = async (input) => await chosenConfig({}, [input]);
    expect([await found(other.path()), await found(other.path('hero.glb'))]).toEqual([other.path(CONFIG), undefined]);
  });

  it('runs no plugin from outside the working folder’s repository', async () => {
    const plugin = "import { writeFileSync } from 'node:fs'; writeFileSync('ran', ''); export default [];";
    const folder = scratch({
      [`pack/${CONFIG}`]: { extends: './base.json' },
      'pack/base.json': { plugins: ['./rule.mjs'] },
      'pack/rule.mjs': plugin,
      'pack/hero.glb': walk,
    });
    const run = async () => [(await folder.run(['check', 'pack', ...QUICK])).code, existsSync(folder.path('ran'))];
    expect(await run()).toEqual([2, false]);
    folder.write('.git/HEAD', '');
    expect(await run()).toEqual([0, true]);
  });
});

describe('"ignore"', () => {
  const files = { [CONFIG]: { ignore: 'wip' }, 'hero.glb': walk, 'clips/a.glb': idle, 'clips/wip/b.glb': walk };

  it('holds for the folders that pack is given, and not for a file named outright', async () => {
    workingFolder(files);
    const packed = async (inputs) => {
      await pack(inputs, { out: 'p.glb' });
      return (await inspect('p.glb')).files[0].clips.map(({ name }) => name);
    };
    expect([await packed('clips'), await packed(['clips/wip/b.glb', 'clips'])]).toEqual([['Idle'], ['Walk', 'Idle']]);
  });

  it('holds for a recipe in the same way', async () => {
    const folder = workingFolder(files);
    const taken = async (clips) =>
      (await planBuild(folder.write('r.json', recipeOf(clips)), await configFor({}))).inputs.map(({ path }) => path);
    expect(await taken(['clips'])).toEqual(['hero.glb', 'clips/a.glb']);
    expect(await taken(['clips/wip/b.glb'])).toEqual(['hero.glb', 'clips/wip/b.glb']);
    await expect(taken(['clips/wip/*.glb'])).rejects.toThrow('the config ignores every file');
  });
});

describe('motionqc.baseline.json', () => {
  it('is read when it is there, and its loss counts as a change', async () => {
    const folder = workingFolder({ 'hero.glb': sunk });
    await check('.', { ...QUIET, updateBaseline: true });
    const codeOf = async (...flags) => (await folder.run(['check', '.', ...QUICK, ...flags])).code;
    expect([await codeOf(), await codeOf('--no-baseline')]).toEqual([0, 1]);
    for (const args of ['init', 'add -A', '-c user.name=a -c user.email=a@example.com commit -m base'])
      await execute('git', args.split(' '), folder.path());
    rmSync('motionqc.baseline.json');
    expect(await codeOf('--changed', 'HEAD')).toBe(1);
  });

  it('is read by build', async () => {
    workingFolder({ 'hero.glb': sunk, 'dist/a.glb': sunk, 'r.json': recipeOf() });
    await check('dist', { ...QUIET, updateBaseline: true });
    rmSync('dist/a.glb');
    const verdictOf = async (more) => (await build('r.json', { ...QUIET, ...more })).verdict;
    expect([await verdictOf(), await verdictOf({ baseline: false })]).toEqual(['pass', 'fail']);
  });
});

describe('--out', () => {
  it.each([
    ['convert', 'walk.dae', (out) => convert('hero.glb', { out })],
    ['convert', 'walk.GLTF', (out) => convert('hero.glb', { out })],
    ['retarget', 'walk.usdz', (out) => retarget('hero.glb', { to: 'hero.glb', out })],
    ['fix', 'walk.dae', (out) => fix('hero.glb', { out })],
    ['edit', 'walk.dae', (out) => edit('hero.glb', { out, mirror: true })],
    ['pack', 'walk.dae', (out) => pack('hero.glb', { out })],
    ['map', 'walk.glb', (out) => map('hero.glb', { out })],
    ['measure', 'walk.fbx', (out) => measure('hero.glb', { out })],
    ['check', 'report.html', (out) => check('hero.glb', { ...QUIET, out })],
    ['diff', 'diff.json', (out) => diff('hero.glb', 'hero.glb', { out })],
  ])('of %s refuses %s, and makes nothing', async (_, out, run) => {
    workingFolder({ 'hero.glb': walk });
    await expect(run(out)).rejects.toMatchObject({ code: 'USAGE', message: expect.stringContaining(out) });
    expect(readdirSync('.')).toEqual(['hero.glb']);
  });

  it.each(['v1.2', 'from.fbx/'])('takes %s for a folder', async (out) => {
    workingFolder({ 'wave.bvh': bvhClip('Wave') });
    await convert('wave.bvh', { out, jobs: 1 });
    expect(readdirSync(out)).toContain('wave.glb');
  });
});
