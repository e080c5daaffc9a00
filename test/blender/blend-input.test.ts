import { existsSync, renameSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { playback } from '../../bench/oracles/playback.js';
import { readAsset } from '../../src/core/formats/read.js';
import { packagePath } from '../../src/node/package.js';
import { nodePlatform } from '../../src/node/platform.js';
import { hasBlender, runBlender } from '../support/blender.js';
import { commitAll } from '../support/games.js';
import { findingOf, hero, QUICK, scratch } from '../support/helpers.js';
import { keyedHero } from '../support/sets.js';

describe('a .blend', () => {
  it.skipIf(!hasBlender)('is exported as Blender plays it, with its own scripts off', async () => {
    const folder = scratch({ 'hero.glb': await keyedHero('Walk', 'Wave'), 'art/.keep': '', 'shots/.keep': '' });
    await runBlender(packagePath('test/blender/save_blends.py'), [], folder.path());
    const read = (name, root = '') => readAsset(nodePlatform, folder.path(name), { root: folder.path(root) });

    const { bytes, warnings } = await read('art/hero.blend');
    expect(existsSync(folder.path('ran.txt'))).toBe(false);
    expect(warnings.map(({ code }) => code)).toEqual(['BLEND_SCRIPTS_OFF']);
    const player = await playback(bytes);
    const { animations, nodes, meshes, accessors } = player.json;
    expect(Object.fromEntries(animations.map(({ name, extras }) => [name, extras.motionqc.sourceFrames]))).toEqual({
      Reach: [-5, 25],
      Walk: [101, 131],
      Wave: [1, expect.any(Number)],
    });
    for (const [at, { name, extras, channels }] of animations.entries()) {
      expect(channels.some(({ target }) => target.path === 'weights')).toBe(name === 'Reach');
      for (const [frame, heads] of Object.entries(folder.json('poses.json')[name])) {
        player.seek(at, ((frame - extras.motionqc.sourceFrames[0]) * 1.001) / 30);
        for (const [bone, [x, y, z]] of Object.entries(heads))
          expect(player.position(bone).distanceTo({ x, y, z }), `${bone} in ${name} at ${frame}`).toBeLessThan(1e-3);
      }
    }
    expect(player.names.filter((name) => /Floor|Draft|Widget|Face|Horns/.test(name)).sort()).toEqual(['Face', 'Horns']);
    // A mirrored cube has 24 triangles.
    const horns = meshes[nodes.find(({ name }) => name === 'Horns').mesh];
    expect(accessors[horns.primitives[0].indices].count).toBe(3 * 24);

    // The file that is checked stays as it was, and the one that it links gains the stray key.
    const stray = folder.read('art/hero.blend');
    folder.write('art/hero.blend', folder.read('art/sound.blend'));
    await commitAll(folder);
    folder.write('art/hero.blend', stray);
    const { code, stdout } = await folder.run(['check', 'shots/*.blend', '--against', 'HEAD', '--json', ...QUICK]);
    const [{ path, clips, changes }] = JSON.parse(stdout).files;
    expect([code, path]).toEqual([1, 'shots/linked.blend']);
    expect(changes).toBeDefined();
    const walk = clips.find(({ name }) => name === 'Walk');
    expect(findingOf(walk, 'pose-pop')).toMatchObject({ frame: 11, sourceFrame: 112, status: 'new' });

    await expect(read('shots/linked.blend', 'shots')).rejects.toMatchObject({ code: 'RESOURCE_REFUSED' });
    renameSync(folder.path('art'), folder.path('moved'));
    await expect(read('shots/linked.blend')).rejects.toMatchObject({ code: 'RESOURCE_MISSING' });
    folder.write('cut.blend', 'BLENDER-v304');
    await expect(read('cut.blend')).rejects.toMatchObject({ code: 'BLEND_INVALID' });
  });

  it('is left out of a folder, and needs Blender once it is named', async () => {
    const folder = scratch({ 'hero.glb': await hero('Walk'), 'hero.blend': 'BLENDER-v304' });
    const check = (input) => folder.run(['check', input, ...QUICK], { MOTIONQC_BLENDER: 'no-such-blender' });
    expect(await check('.')).toMatchObject({ code: 0 });
    expect(await check('hero.blend')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^error READER_MISSING: .*\nInstall Blender/),
    });
  });
});
