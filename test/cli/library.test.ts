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

const inspect = async (folder, ...inputs) => JSON.parse((await folder.run(['inspect', '--json', ...inputs])).stdout);
const validatorErrors = async (glb) => (await validateGltf(glb)).filter(({ severity }) => severity === 'error');
const mixamoWalk = binaryFbx(fbxCharacter({ 'mixamo.com': 'WalkForward' }, { mesh: false }));

describe('inspect', () => {
  it('gives clip ids that hold through moving, renaming and reordering, and that a contract can name', async () => {
    const folder = scratch({
      'a/hero.glb': await hero('Walk', 'Wave'),
      'a/take.bvh': bvhClip('Jump'),
      'a/walk.fbx': mixamoWalk,
      'b/c/1.glb': await hero('Wave', 'Idle', 'Walk'),
      'b/c/2.bvh': bvhClip('Jump'),
      'b/c/3.fbx': mixamoWalk,
    });
    const [before, after] = [await inspect(folder, 'a'), await inspect(folder, 'b')].map(({ files }) =>
      files.flatMap(({ clips }) => clips.map(({ id }) => id)),
    );
    expect([after[2], after[0], after[3], after[4]]).toEqual(before);
    expect(new Set(after).size).toBe(5);
    expect(
      (await judge(await hero('Walk'), { requiredClips: before.slice(0, 2).map((id) => ({ id })) })).findings,
    ).toMatchObject([{ code: `missing:${before[1]}` }]);
  });

  it('describes a file, with events, the same way every time', async () => {
    const folder = scratch({
      'hero.glb': await hero('Walk'),
      'motionqc.config.json': { overrides: [{ clips: 'Walk', events: [{ name: 'dust', frame: 6 }] }] },
    });
    const manifest = await inspect(folder, '.');
    expect(await inspect(folder, '.')).toEqual(manifest);
    const [file] = manifest.files;
    expect(file).toMatchObject({
      skeletons: [{ family: 'Unreal 4', restPose: 'T', height: 1.75 }],
      clips: [{ loop: true, additive: false, speed: expect.closeTo(1, 2), bounds: { min: { 1: 0 } } }],
      meshes: [{ name: 'Body', skinned: true }],
    });
    expect(file.clips[0].events).toEqual(
      expect.arrayContaining([
        { name: 'dust', frame: 6, time: 0.2 },
        { name: 'foot-down', joint: 'foot_r', frame: 15, time: 0.5 },
      ]),
    );
  });

  it('finds one motion under other names and formats, and skeletons that would bind by name', async () => {
    const folder = scratch({
      'hero.glb': await hero('Walk', 'WalkForward', {
        act: 'Walk',
        name: 'Limp',
        defect: 'seamOff',
        amount: 5,
        joint: 'head',
      }),
      'stride.fbx': mixamoWalk,
      'take.bvh': bvhClip('Walk'),
    });
    const { duplicates, families } = await inspect(folder, '.');
    expect(duplicates.map((group) => group.map(({ name }) => name))).toEqual([
      ['Walk', 'take'],
      ['WalkForward', 'mixamo.com'],
    ]);
    expect(families.find(({ files }) => files.length === 2)).toMatchObject({
      files: ['hero.glb', 'stride.fbx'],
      bindsByNameWith: { length: 1 },
    });
  });

  it.skipIf(!hasCorpus)('groups the KayKit clip files, and finds the clips that the ozz files hold twice', async () => {
    const { families, duplicates } = await inspect(scratch(), ...corpusFiles('kaykit-animations/*.gl*', 'ozz*/*.fbx'));
    expect(families.find(({ files }) => files[0].includes('Med_')).files).toHaveLength(4);
    expect(
      duplicates.filter(([{ path }]) => path.includes('ozz')).map((group) => group.map(({ name }) => name)),
    ).toEqual([
      ['jog', 'jog'],
      ['run', 'run'],
      ['walk', 'walk'],
    ]);
  });
});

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
      expect.stringMatching(/the body lacks 5 joints.*additive, so left out/s),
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

describe('measure', () => {
  it('exports the series as CSV and JSON', async () => {
    const folder = scratch({ 'hero.glb': await hero({ act: 'WalkForward', name: '=a,"b"' }) });
    const [head, ...rows] = (await folder.run(['measure', 'hero.glb', '--joints', 'root'])).stdout.trim().split('\n');
    expect([head, rows.length, rows[15]]).toEqual([
      expect.stringMatching(/^clip,frame,time,lowest,heading.*joint_root_z$/),
      31,
      expect.stringMatching(/^"'=a,""b""",15,0.5,.*,0.5$/),
    ]);
    await folder.run(['measure', 'hero.glb', '--out', 'series.json']);
    expect(folder.json('series.json').clips[0].series.hips_z.at(-1)).toBe(1);
  });
});
