import { existsSync, statSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { corpusFiles } from '../../bench/corpus.js';
import { playback } from '../../bench/oracles/playback.js';
import { bvhClip } from '../../fixtures/bvh.js';
import { fbxCharacter } from '../../fixtures/fbx.js';
import { binaryFbx } from '../../fixtures/fbx-records.js';
import { convertFile } from '../../src/core/commands/convert/convert.js';
import { nodePlatform } from '../../src/node/platform.js';
import { hasCorpus, hero, scratch } from '../support/helpers.js';

const fbx = binaryFbx(fbxCharacter({ 'Rig|Wave': 'Wave', Jump: 'Jump' }));

/** The furthest that any of `joints` strays, in millimetres, as three.js plays the two files. */
async function strayed(a, b, joints) {
  const players = [await playback(a), await playback(b)];
  let worst = 0;
  for (const [clip, { duration }] of players[0].clips.entries()) {
    for (let time = 0; time <= duration; time += 1 / 30) {
      for (const player of players) player.seek(clip, time);
      for (const joint of joints)
        worst = Math.max(worst, 1000 * players[0].position(joint).distanceTo(players[1].position(joint)));
    }
  }
  return worst;
}

describe('motionqc convert', () => {
  it('keeps names, stays within its tolerance, stores bounds, and is deterministic', async () => {
    const folder = scratch({ 'hero.fbx': fbx });
    expect((await folder.run(['convert', 'hero.fbx', '--out', 'a.glb'])).stdout).toMatch(
      /kB, 2 clips, .* worst error 0\.0\d\d mm/,
    );
    await folder.run(['convert', 'hero.fbx', '--out', 'again']);
    expect(folder.read('again/hero.glb').equals(folder.read('a.glb'))).toBe(true);
    expect(await strayed(folder.read('a.glb'), await hero('Wave', 'Jump'), ['hand_r', 'ball_l', 'head'])).toBeLessThan(
      0.1,
    );

    const player = await playback(folder.read('a.glb'));
    expect(player.clips.map(({ name }) => name)).toEqual(['Rig|Wave', 'Jump']);
    player.seek(1, 20 / 30);
    expect(player.json.animations[1].extras.motionqc.bounds.max[1]).toBeCloseTo(player.bounds().max.y, 3);
  });

  it('spends a budget with --reduce, half of it at hands and feet, and compresses without loss', async () => {
    const path = scratch().write('hero.fbx', fbx);
    const [plain, reduced, packed] = await Promise.all(
      [{}, { reduce: 10 }, { meshopt: true }].map((more) =>
        convertFile({ platform: nodePlatform }, { path, settings: { tolerance: 0.1, meshopt: false, ...more } }),
      ),
    );
    // Dropping a key costs a·h²/2, which at 30 fps is the 5 mm of a hand or foot at 9 m/s². The jump flies at 11 m/s² and
    // crouches faster, so most of its 440 keys must stay: trying every key in turn still leaves 78% of the two clips'.
    // One pass is allowed a tenth more. test/core/edit/reduce.test.ts holds it to the same tenth on a parabola.
    expect(reduced.keysAfter).toBeLessThan(1.1 * 0.78 * plain.keysAfter);
    const atEnds = await strayed(reduced.glb, await hero('Wave', 'Jump'), ['hand_r', 'ball_l']);
    expect([atEnds > 0.5, atEnds <= 5, atEnds <= reduced.errorMillimetres, reduced.errorMillimetres <= 10]).toEqual([
      true,
      true,
      true,
      true,
    ]);
    expect([packed.glb.length < plain.glb.length, await strayed(packed.glb, plain.glb, ['hand_r'])]).toEqual([true, 0]);
  });

  it('skips what is current, and says what is stale', async () => {
    const folder = scratch({ 'in/walk.bvh': bvhClip('Walk'), 'in/wave.bvh': bvhClip('Wave') });
    const status = async (...more) =>
      (await folder.run(['convert', 'in', '--status', ...more])).stdout
        .trim()
        .split('\n')
        .map((line) => line.slice(0, 13).trim());
    expect(await status()).toEqual(['not converted', 'not converted']);
    expect((await folder.run(['convert', 'in'])).stdout).toContain('centimetres');
    const { ino } = statSync(folder.path('in/walk.glb'));
    folder.write('in/wave.bvh', bvhClip('Idle'));
    expect([await status(), await status('--reduce', '1')]).toEqual([
      ['current', 'stale'],
      ['stale', 'stale'],
    ]);
    await folder.run(['convert', 'in']);
    expect([await status(), statSync(folder.path('in/walk.glb')).ino]).toEqual([['current', 'current'], ino]);
    folder.write('in/walk.glb', 'edited');
    expect(await status()).toEqual(['stale', 'current']);
  });

  it('goes on past a bad file, and overwrites neither an input nor another output', async () => {
    const folder = scratch({ 'a.fbx': '', 'b.bvh': bvhClip('Walk'), 'c.glb': await hero('Walk'), 'more/b.fbx': fbx });
    expect((await folder.run(['convert', 'a.fbx', 'b.bvh', '--out', 'out'])).code).toBe(1);
    expect(['a', 'b'].map((name) => existsSync(folder.path(`out/${name}.glb`)))).toEqual([false, true]);
    expect((await folder.run(['convert', 'c.glb', '--out', '.'])).stderr).toContain('OUTPUT_IS_INPUT');
    expect((await folder.run(['convert', 'b.bvh', 'more', '--out', 'out'])).stderr).toContain('would both be written');
  });

  it.skipIf(!hasCorpus)(
    'converts BVH, VRM, VRMA, Draco and a file with weight errors, all with no validator error',
    async () => {
      const paths = corpusFiles('{cmu-walk,mocopi}/*.bvh', '**/*.{vrm,vrma}', '**/glTF-Draco/*.gltf', 'threejs/*.glb');
      expect(await scratch().run(['convert', ...paths, '--out', 'out'])).toMatchObject({
        code: 0,
        stdout: expect.stringContaining('OUTPUT_LARGER'),
      });
    },
  );
});
