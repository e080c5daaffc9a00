import { describe, expect, it } from 'vitest';
import { corpusFiles } from '../../bench/corpus.js';
import { playback } from '../../bench/oracles/playback.js';
import { bvhClip } from '../../fixtures/bvh.js';
import { createCharacter } from '../../fixtures/character.js';
import { fbxCharacter } from '../../fixtures/fbx.js';
import { binaryFbx } from '../../fixtures/fbx-records.js';
import { writeGlb } from '../../src/core/formats/gltf/io.js';
import { validateGltf } from '../../src/core/formats/gltf/validate.js';
import { asGlb, findingOf, hasCorpus, hero, judge, nodeNamed, scratch } from '../support/helpers.js';

const validatorErrors = async (glb) => (await validateGltf(glb)).filter(({ severity }) => severity === 'error');
const mixamoWalk = binaryFbx(fbxCharacter({ 'mixamo.com': 'WalkForward' }, { mesh: false }));

describe('pack', () => {
  it('binds across prefixes and roots, names generic takes after their files, and picks clips', async () => {
    const body = createCharacter([]);
    for (const joint of body.getRoot().listSkins()[0].listJoints()) joint.setName(`Rig01_${joint.getName()}`);
    const folder = scratch({
      'body.glb': await writeGlb(body),
      'Walk Fast.fbx': mixamoWalk,
      'Walk Slow.bvh': bvhClip('WalkForward'),
      'more.glb': await hero('Wave', { act: 'Idle', name: 'Walk_Additive' }),
    });
    const { code, stdout } = await folder.run([
      'pack',
      'Walk Fast.fbx',
      'Walk Slow.bvh',
      'more.glb',
      '--onto',
      'body.glb',
      '--keep',
      'Walk*',
      '--no-additive',
      '--out',
      'out.glb',
    ]);
    expect([code, stdout, await validatorErrors(folder.read('out.glb'))]).toEqual([
      0,
      expect.stringMatching(/Wave: not among those to keep.*Walk_Additive: additive/s),
      [],
    ]);
    const [packed, direct] = [await playback(folder.read('out.glb')), await playback(await hero('WalkForward'))];
    expect(packed.clips.map(({ name }) => name)).toEqual(['Walk Fast', 'Walk Slow']);
    direct.seek(0, 0.7);
    for (const clip of [0, 1]) {
      packed.seek(clip, 0.7);
      expect(packed.bounds().min.distanceTo(direct.bounds().min)).toBeLessThan(1e-4);
    }
  });

  it('warns of other bone lengths, refuses another hierarchy, and writes clips alone without --onto', async () => {
    const [long, rehung] = [createCharacter([]), createCharacter([])];
    nodeNamed(long, 'hand_l').setTranslation([0.5, 0, 0]);
    nodeNamed(rehung, 'spine_01').addChild(nodeNamed(rehung, 'clavicle_l'));
    const folder = scratch({
      'clips.glb': await hero('Walk'),
      'long.glb': await writeGlb(long),
      'rehung.glb': await writeGlb(rehung),
    });
    expect((await folder.run(['pack', 'clips.glb', '--onto', 'long.glb'])).stdout).toContain(
      'hand_l is 0.5 times as long',
    );
    expect(await folder.run(['pack', 'clips.glb', '--onto', 'rehung.glb'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/clavicle_l.*motionqc retarget/s),
    });
    await folder.run(['pack', 'clips.glb', '--out', 'bare.glb']);
    const { json } = await playback(folder.read('bare.glb'));
    expect([json.meshes, json.animations.length, json.skins[0].joints.length]).toEqual([undefined, 1, 22]);
  });

  it.skipIf(!hasCorpus).each([
    ['kaykit-animations/Med_*.glb', 'kaykit-animations/*.gltf', 'Rig_Medium|Walking_A', ['hand.l', 'toes.r']],
    ['ozz*/{walk,run,crossarms}.fbx', 'ozz*/arnaud.fbx', 'walk', ['LeftForeArm', 'RightFoot']],
  ])('packs %s so that three.js plays it as its source', async (glob, onto, name, joints) => {
    const folder = scratch();
    await folder.run(['pack', ...corpusFiles(glob), '--onto', ...corpusFiles(onto), '--out', 'out.glb']);
    expect(await validatorErrors(folder.read('out.glb'))).toEqual([]);
    const players = [await playback(folder.read('out.glb')), await playback(await asGlb(corpusFiles(glob).at(-1)))];
    for (const player of players)
      player.seek(
        player.clips.findIndex((clip) => clip.name === name),
        0.4,
      );
    for (const joint of joints)
      expect(players[0].position(joint).distanceTo(players[1].position(joint))).toBeLessThan(0.03);
    expect(
      findingOf(
        (await judge(folder.read('out.glb'))).clips.find((clip) => clip.name === name),
        'floating',
      ),
    ).toBeUndefined();
  });
});
