import { existsSync, readdirSync, rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { makeInThread } from '../../bench/in-thread.js';
import { bvhClip } from '../../fixtures/bvh.js';
import { createCharacter } from '../../fixtures/character.js';
import { rigidPart, skinnedPart } from '../../fixtures/parts.js';
import { build } from '../../src/node/commands/build.js';
import { folderOf } from '../support/recipes.js';

const tiers = { hero: { out: 'dist/hero.glb' }, crowd: { out: 'dist/crowd.glb', influences: 1, meshopt: true } };
const RECIPE = { version: 1, body: 'body.glb', tiers };
// The tiny mesh is two feet, which move fast for their size.
const CONFIG = { rules: { tempo: 'off' } };
const project = () =>
  folderOf({
    'motionqc.config.json': CONFIG,
    'body.glb': createCharacter(['Walk'], { mesh: 'tiny' }),
    'hero.json': RECIPE,
  });
const statusesOf = (result) => result.tiers.map(({ status }) => status);

function builder(folder) {
  const options = { out: folder.path('report'), cacheDir: folder.path('cache'), sheets: false, html: false, jobs: 1 };
  return () => build(folder.path('hero.json'), options);
}

it('writes the same bytes anywhere, and again only what has changed', async () => {
  const folder = await project();
  const run = builder(folder);
  expect(statusesOf(await run())).toEqual(['written', 'written']);
  const elsewhere = await makeInThread((await project()).path('hero.json'));
  expect(folder.read('dist/crowd.glb').equals(elsewhere.outputs[1].made.glb)).toBe(true);
  expect(folder.json('dist/crowd.glb.receipt.json')).toMatchObject({
    sources: [{ path: 'body.glb' }],
    settings: { values: { tiers: { crowd: tiers.crowd } } },
  });

  const again = await run();
  expect([again.verdict, again.report, ...statusesOf(again)]).toEqual(['pass', undefined, 'current', 'current']);

  rmSync(folder.path('dist/hero.glb'));
  expect(statusesOf(await run())).toEqual(['written', 'current']);
});

it('writes the report again if the page’s cap has changed', async () => {
  const folder = await project();
  const options = { out: folder.path('report'), cacheDir: folder.path('cache'), jobs: 1 };
  const run = (more) => build(folder.path('hero.json'), { ...options, ...more });
  await run({ sheets: false });
  expect((await run({ sheets: false, maxHtmlSize: 0.001 })).report).toBeDefined();
});

it('leaves every earlier output when a tier, a contract or a state set fails', async () => {
  const folder = await project();
  for (const name of ['hero', 'crowd']) folder.write(`dist/${name}.glb`, 'earlier');
  folder.write('hero.json', { ...RECIPE, tiers: { ...tiers, crowd: { ...tiers.crowd, bytes: 100 } } });
  folder.write('motionqc.config.json', {
    ...CONFIG,
    overrides: [{ files: 'dist/hero.glb', requiredClips: ['Run'] }],
    stateSets: { hero: { files: ['dist/*.glb'], default: 'fly', states: { fly: { clip: 'Fly' } } } },
  });
  const { verdict, report, tiers: built } = await builder(folder)();
  expect(verdict).toBe('fail');
  expect(built).toMatchObject([{ status: 'not written' }, { error: { code: 'BUDGET_NOT_MET' } }]);
  expect(report.files[0].findings).toContainEqual(expect.objectContaining({ rule: 'clip-contract' }));
  expect(report.sets).toMatchObject(Array(2).fill({ verdict: 'fail', findings: [{ state: 'fly' }] }));
  expect(readdirSync(folder.path('dist')).map((name) => `${folder.read(`dist/${name}`)}`)).toEqual([
    'earlier',
    'earlier',
  ]);
});

it('never writes over an input', async () => {
  const folder = await project();
  folder.write('hero.json', { ...RECIPE, tiers: { hero: { out: './body.glb' } } });
  await expect(builder(folder)()).rejects.toMatchObject({
    code: 'OUTPUT_IS_INPUT',
    message: expect.stringContaining('tiers.hero.out'),
  });
});

it('drafts a recipe from a folder, which then builds, with the tiers on one sheet', async () => {
  const folder = await folderOf({
    'my hero/man.glb': createCharacter([]),
    'my hero/hair.glb': skinnedPart('Hair', [0, 1.7, 0], { head: [0, 1.53, 0] }),
    'my hero/sword.glb': rigidPart('Sword'),
    'my hero/takes/walk.bvh': bvhClip('Walk'),
    'my hero/broken.fbx': 'not a model',
  });
  expect((await folder.run(['init', '--recipe', 'my hero'])).stdout).toContain('left out broken.fbx');
  expect(folder.json('my hero/motionqc.recipe.json')).toMatchObject({
    body: 'man.glb',
    parts: ['hair.glb', { file: 'sword.glb', attach: 'hand_r' }],
    clips: [{ from: 'takes/*.bvh' }],
  });

  const { code, stdout } = await folder.run(['build', 'my hero/motionqc.recipe.json', '--no-html', '-o', 'report']);
  expect(stdout).toMatch(/triangles +saved .* moved the surface by at most/);
  expect(code).toBe(0);
  expect(existsSync(folder.path('my hero/dist/man-crowd.glb'))).toBe(true);
  expect(existsSync(folder.path('report/sheets/walk.png'))).toBe(true);
});
