import fc from 'fast-check';
import { Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { playback } from '../../../bench/oracles/playback.js';
import { bvhClip } from '../../../fixtures/bvh.js';
import { createCharacter } from '../../../fixtures/character.js';
import { seededRandom } from '../../../fixtures/random.js';
import { nameIn, randomTurn, renameJoints, savePosed, turnAxes } from '../../../fixtures/same-body.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { gradeWithGate } from '../../../src/core/retarget/grade.js';
import { retarget } from '../../../src/index.js';
import { asGltf, hero, nodeNamed, SEEDED, scratch } from '../../support/helpers.js';
import { figureOf, furthestTurn, retargeted, timesOf } from './support.js';

const FEW = { ...SEEDED, numRuns: 3 };

/** The sample character at 0.8 of its size, so that nothing is merely bound by name. */
function smaller(recipes = [], mesh = true) {
  const document = createCharacter(recipes, { mesh });
  nodeNamed(document, 'root').setScale([0.8, 0.8, 0.8]);
  return document;
}

/** A rig map of the sample skeleton under a prefix. */
function sampleMap(rest_correction = {}) {
  const parts = { clavicle: 'Shoulder', upperarm: 'UpperArm', lowerarm: 'LowerArm', hand: 'Hand' };
  const legs = { thigh: 'UpperLeg', calf: 'LowerLeg', foot: 'Foot', ball: 'Toes' };
  const limbs = Object.entries({ ...parts, ...legs }).map(([name, part]) => [`${name}_{side}`, `{side}${part}`]);
  const trunk = { pelvis: 'hips', spine_01: 'spine', spine_02: 'chest', neck_01: 'neck', head: 'head' };
  return {
    version: 1,
    name: 'Sample',
    sides: ['l', 'r'],
    joints: { ...trunk, ...Object.fromEntries(limbs) },
    rest_correction,
  };
}

describe('a result that is wrong fails, and is poor', () => {
  const quarter = (axis) => new Quaternion().setFromAxisAngle(new Vector3(...axis), Math.PI / 2).toArray();

  it.each([
    ['direction of the trunk', { spine_01: quarter([1, 0, 0]) }],
    ['direction of the shoulder line', { spine_02: quarter([0, 1, 0]) }],
    ['direction of the pelvis', { pelvis: quarter([0, 1, 0]) }],
    ['direction of the head', { head: quarter([0, 1, 0]) }],
    ['twist of the arms', { upperarm_l: quarter([1, 0, 0]), upperarm_r: quarter([1, 0, 0]) }],
    ['collar bone is wrung by 180°', { clavicle_l: [1, 0, 0, 0] }],
    ['twist of the feet', { foot_l: quarter([0, 1, 0]), foot_r: quarter([0, 1, 0]) }],
  ])('in the %s', async (fault, correction) => {
    const targetMap = scratch().write('map.json', sampleMap(correction));
    const { sources } = await retargeted(await hero('Walk'), await writeGlb(smaller()), { targetMap });
    expect(sources[0]).toMatchObject({ mappingQuality: 'excellent', quality: 'poor' });
    expect(sources[0].clips[0].faults.join()).toContain(fault);
  });

  it('and the command says so', async () => {
    const folder = scratch({
      'walk.glb': await hero('Walk'),
      'small.glb': await writeGlb(smaller()),
      'map.json': sampleMap({ head: quarter([0, 1, 0]) }),
    });
    const { code, stdout } = await folder.run([
      'retarget',
      'walk.glb',
      '--to',
      'small.glb',
      '--target-map',
      'map.json',
      '--no-sheets',
    ]);
    expect([code, stdout]).toEqual([1, expect.stringMatching(/result: poor.*the head is 90° from/s)]);
    expect(stdout).not.toContain('excellent');
  });
});

describe('the same body, written another way, retargets to the same pose', () => {
  const acts = ['WalkForward'];
  const expectSame = async (document, within, plain = createCharacter(acts)) => {
    const target = await writeGlb(smaller());
    const [one, other] = [
      await retargeted(await writeGlb(plain), target),
      await retargeted(await writeGlb(document), target),
    ];
    expect(await furthestTurn(one.glb, other.glb)).toBeLessThan(within);
  };

  it('with other axes on every joint of the source', () =>
    fc.assert(
      fc.asyncProperty(fc.nat(), (seed) => {
        const random = seededRandom(seed);
        return expectSame(
          turnAxes(createCharacter(acts), () => randomTurn(random)),
          0.1,
        );
      }),
      FEW,
    ));

  it('with other axes on every joint of the target', async () => {
    const source = await hero('WalkForward');
    const plain = await playback((await retargeted(source, await writeGlb(smaller()))).glb);
    await fc.assert(
      fc.asyncProperty(fc.nat(), async (seed) => {
        const random = seededRandom(seed);
        const target = await writeGlb(turnAxes(smaller(), () => randomTurn(random)));
        const turned = await playback((await retargeted(source, target)).glb);
        for (const time of [0.2, 0.7]) {
          for (const player of [plain, turned]) player.seek(0, time);
          for (const name of plain.names)
            expect(turned.position(name).distanceTo(plain.position(name))).toBeLessThan(1e-3);
          expect(turned.bounds().min.distanceTo(plain.bounds().min)).toBeLessThan(1e-3);
        }
      }),
      FEW,
    );
  });

  it('under other names', () => {
    const schemes = fc.record({
      vocabulary: fc.integer({ min: 0, max: 2 }),
      prefix: fc.constantFrom('', 'rig:', 'Bip01 '),
      separator: fc.constantFrom('_', '-', '.', ' '),
      casing: fc.constantFrom('lower', 'title', 'upper'),
      side: fc.constantFrom('letter first', 'letter last', 'word first', 'word last'),
    });
    const renamed = (scheme) => renameJoints(createCharacter(acts), (joint) => nameIn(scheme, joint));
    return fc.assert(
      fc.asyncProperty(schemes, (scheme) => expectSame(renamed(scheme), 0.1)),
      FEW,
    );
  });

  it('saved posed, with its skin', () =>
    fc.assert(
      fc.asyncProperty(fc.integer({ min: 0, max: 29 }), (frame) =>
        expectSame(savePosed(createCharacter(acts), frame), 0.1),
      ),
      FEW,
    ));

  // The neutral pose can then only be estimated from the motion.
  it('saved posed, with no skin to tell its pose', () => {
    const bare = () => {
      const document = createCharacter(acts, { mesh: false });
      document.getRoot().listSkins()[0].setInverseBindMatrices(null);
      return document;
    };
    return fc.assert(
      fc.asyncProperty(fc.integer({ min: 0, max: 29 }), (frame) => expectSame(savePosed(bare(), frame), 5, bare())),
      FEW,
    );
  });
});

describe('what the result holds', () => {
  it('the target’s own clips, as they were, after the new ones; their faults do not fail it', async () => {
    const target = await writeGlb(smaller(['Wave', { act: 'Idle', defect: 'limbSpin', amount: 90 }]));
    const { glb, report, sources } = await retargeted(await hero('Walk', 'Wave'), target, { targetClips: true });
    const [before, after] = [await playback(target), await playback(glb)];
    expect(after.clips.map(({ name }) => name)).toEqual(['Walk', 'Wave_2', 'Wave', 'Idle']);
    expect(after.clips[3].tracks).toEqual(before.clips[1].tracks);
    expect([report.verdict, sources[0].clips[1].notes]).toEqual(['pass', [expect.stringContaining('its own "Wave"')]]);
  });

  it('an Unreal target’s root carries a capture’s travel, and its IK joints stay on hands and feet', async () => {
    const document = smaller([], false);
    const skin = document.getRoot().listSkins()[0].setInverseBindMatrices(null);
    const goals = { ik_foot_l: 'foot_l', ik_foot_r: 'foot_r', ik_hand_gun: 'hand_r', ik_hand_l: 'hand_l' };
    for (const [name, parent, at] of [
      ['ik_foot_root', 'root', [0, 0, 0]],
      ['ik_foot_l', 'ik_foot_root', [0.09, 0.08, 0]],
      ['ik_foot_r', 'ik_foot_root', [-0.09, 0.08, 0]],
      ['ik_hand_gun', 'root', [-0.72, 1.4, 0]],
      ['ik_hand_l', 'ik_hand_gun', [1.44, 0, 0]],
    ]) {
      const joint = document.createNode(name).setTranslation(at);
      nodeNamed(document, parent).addChild(joint);
      skin.addJoint(joint);
    }
    const take = scratch().write('take.bvh', bvhClip('WalkForward'));
    const { player } = await figureOf((await retargeted(take, await writeGlb(document))).glb);
    const rotationOf = (name) => player.nodes[player.names.indexOf(name)].getWorldQuaternion(new Quaternion());
    for (const time of timesOf(player.clips[0])) {
      player.seek(0, time);
      // The sample walks at 1 m/s.
      expect(player.position('root').distanceTo(new Vector3(0, 0, 0.8 * time))).toBeLessThan(0.03);
      for (const [goal, end] of Object.entries(goals)) {
        expect(player.position(goal).distanceTo(player.position(end))).toBeLessThan(1e-4);
        expect(rotationOf(goal).angleTo(rotationOf(end))).toBeLessThan(2e-3);
      }
    }
  });
});

describe('sourceMap', () => {
  /** Joints named by a letter and a number, and a map for them. */
  async function numbered(letter) {
    const document = createCharacter([{ act: 'Wave', name: letter }]);
    const { joints, sides } = sampleMap();
    const roles = Object.entries(joints).flatMap(([name, role]) =>
      sides.map((side, at) => [name.replace('{side}', side), role.replace('{side}', ['left', 'right'][at])]),
    );
    const names = [...new Map(roles).keys()];
    renameJoints(document, (joint) => `${letter}${names.indexOf(joint) + 1}`);
    const table = Object.fromEntries(roles.map(([name, role]) => [`${letter}${names.indexOf(name) + 1}`, role]));
    return {
      [`${letter}.glb`]: await writeGlb(document),
      [`${letter}.json`]: { version: 1, name: letter, joints: table },
    };
  }

  it('applies each map to the sources that it fits or names, and leaves the others as detected', async () => {
    const folder = scratch({
      ...(await numbered('a')),
      ...(await numbered('b')),
      'c.glb': await hero('Wave'),
      'to.glb': await writeGlb(smaller()),
    });
    const run = (sourceMap) =>
      retarget(['a.glb', 'b.glb', 'c.glb'].map(folder.path), {
        to: folder.path('to.glb'),
        out: folder.path('out.glb'),
        sheets: false,
        sourceMap,
      });
    const families = async (sourceMap) => (await run(sourceMap)).sources.map(({ families: { source } }) => source);
    const [a, b] = ['a.json', 'b.json'].map(folder.path);
    expect(await families(a)).toEqual(['a', 'unknown', 'Unreal 4']);
    expect(await families([a, `b.*=${b}`])).toEqual(['a', 'b', 'Unreal 4']);
    expect(asGltf(folder.read('out.glb')).json.animations).toHaveLength(3);
    await expect(run(`d.glb=${a}`)).rejects.toMatchObject({ code: 'USAGE' });
  });
});

it.each([
  ['excellent', ['info'], ['warning'], 'excellent'],
  ['excellent', ['warning'], [], 'good'],
  ['fair', ['warning'], [], 'fair'],
  ['excellent', [], ['error'], 'fair'],
  ['excellent', ['warning', 'error'], [], 'poor'],
])(
  'a likeness that is %s, with %j in the clip and %j in the file, is a result that is %s',
  (likeness, ofClip, ofFile, grade) => {
    const [clip, file] = [ofClip, ofFile].map((severities) => severities.map((severity) => ({ severity })));
    expect(gradeWithGate(likeness, clip, file)).toBe(grade);
  },
);
