import { describe, expect, it } from 'vitest';
import { corpusFiles } from '../../bench/corpus.js';
import { bvhClip } from '../../fixtures/bvh.js';
import { fbxCharacter } from '../../fixtures/fbx.js';
import { binaryFbx } from '../../fixtures/fbx-records.js';
import { hasCorpus, hero, judge, scratch } from '../support/helpers.js';

const inspect = async (folder, ...inputs) => JSON.parse((await folder.run(['inspect', '--json', ...inputs])).stdout);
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
