import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { bvhPlayback, fbxPlayback } from '../../bench/oracles/loaders.js';
import { playback } from '../../bench/oracles/playback.js';
import { bvhClip } from '../../fixtures/bvh.js';
import { createCharacter } from '../../fixtures/character.js';
import { writeGlb } from '../../src/core/formats/gltf/io.js';
import { build, convert, edit, fix, pack, retarget } from '../../src/index.js';
import { furthestApart } from '../support/exports.js';
import { hero, workingFolder } from '../support/helpers.js';

const files = { 'hero.glb': await hero('Walk'), 'two.glb': await hero('Walk', 'Wave'), 'wave.bvh': bvhClip('Wave') };
const QUIET = { sheets: false, html: false, cache: false };
const recipe = (tiers) => ({ body: 'hero.glb', clips: ['hero.glb'], tiers });

describe('the extension of --out', () => {
  it.each([
    ['convert', 'FBX', (out) => convert('hero.glb', { out })],
    ['edit', 'bvh', (out) => edit('two.glb', { out, keep: ['Wave'], mirror: true })],
    ['fix', 'fbx', (out) => fix('hero.glb', { out })],
    ['pack', 'fbx', (out) => pack('wave.bvh', { out, onto: 'hero.glb' })],
    ['retarget', 'bvh', (out) => retarget('wave.bvh', { out, to: 'hero.glb', sheets: false })],
  ])('makes %s write .%s that three.js plays as it does the GLB', async (_, ending, run) => {
    const folder = workingFolder(files);
    await Promise.all([run('out.glb'), run(`out.${ending}`)]);
    const written = (ending === 'bvh' ? bvhPlayback : fbxPlayback)(folder.read(`out.${ending}`));
    expect(furthestApart(await playback(folder.read('out.glb')), written)).toBeLessThan(1e-4);
  });

  it('chooses a tier’s format, and its budget of bytes is for that', async () => {
    const folder = workingFolder({
      ...files,
      'both.json': recipe({ web: { out: 'out.glb' }, game: { out: 'out.fbx' } }),
    });
    const { tiers, inputs } = await build('both.json', QUIET);
    const [glb, fbx] = ['out.glb', 'out.fbx'].map(folder.read);
    expect(furthestApart(await playback(glb), fbxPlayback(fbx))).toBeLessThan(1e-4);
    expect([tiers[1].costs.bytes, folder.json('out.fbx.receipt.json').output.bytes]).toEqual([fbx.length, fbx.length]);
    expect(inputs.at(-1)).toMatchObject({
      key: 'tiers.game.out',
      notes: [expect.stringContaining('read back within')],
    });

    folder.write('tight.json', recipe({ game: { out: 'tight.fbx', bytes: fbx.length - 1 } }));
    expect((await build('tight.json', QUIET)).tiers[0].error.code).toBe('BUDGET_NOT_MET');
  });

  it.each([
    ['FORMAT_CANNOT_HOLD', () => edit('two.glb', { out: 'out.bvh', mirror: true })],
    ['USAGE', () => convert('hero.glb', { out: 'out.fbx', meshopt: true })],
  ])('refuses with %s what the format cannot hold, and writes nothing', async (code, run) => {
    workingFolder(files);
    await expect(run()).rejects.toMatchObject({ code });
    expect(readdirSync('.').sort()).toEqual(Object.keys(files).sort());
  });

  it.each([0, 3])('refuses a material whose colour has no number in channel %d', async (channel) => {
    const document = createCharacter(['Walk']);
    const [material] = document.getRoot().listMaterials();
    material.setAlphaMode('BLEND').setBaseColorFactor([0.5, 0.5, 0.5, 0.5].with(channel, 'red'));
    workingFolder({ 'hero.glb': await writeGlb(document) });
    expect(await convert('hero.glb', { out: 'out.fbx' })).toMatchObject([{ error: { code: 'FORMAT_CANNOT_HOLD' } }]);
  });
});
